<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml"
  xmlns:image="http://www.google.com/schemas/sitemap-image/1.1" xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
<url><loc>https://example.org/a/1</loc><lastmod>2025-03-04</lastmod><priority>1.0</priority>
  <xhtml:link rel="alternate" hreflang="x-default" href="https://example.org/a/1"/></url>
<url><loc>https://example.org/a/1</loc></url> <!-- want: shared-value loc -->
<url><loc>https://example.org/b/1</loc></url> <!-- want: doubtful-scope loc -->
<url><loc>http://example.org/a/2</loc></url> <!-- want: out-of-scope loc -->
<url><loc>https://example.org/a/é</loc></url> <!-- want: poorly-supported loc -->
<url> <!-- want: missing-element url -->
  <priority>1.5</priority> <!-- want: bad-number priority -->
  <changefreq>Daily</changefreq> <!-- want: element-order changefreq, bad-value changefreq -->
  <image:image/> <!-- want: missing-element image:image -->
</url>
<url><loc>https://example.org/a/3</loc>
  <lastmod>2025-03</lastmod> <!-- want: poorly-supported lastmod -->
  <video:video> <!-- want: missing-element video:video -->
    <video:thumbnail_loc>https://example.org/3.jpg</video:thumbnail_loc><video:title>T</video:title><video:description>D</video:description>
    <video:uploader info="https://example.org/">Desk</video:uploader>
  </video:video>
</url>
<url><loc>https://example.org/a/4</loc> <!-- want: missing-recommended url -->
  <xhtml:link rel="alternate" hreflang="fr" href="https://example.org/a/fr/4"/>
  <priority>0.5</priority> <!-- want: element-order priority -->
</url>
<url><loc>http://a.b/</loc></url> <!-- want: poorly-supported loc, out-of-scope loc -->
<sitemap/> <!-- want: unknown-element sitemap -->
</urlset>
