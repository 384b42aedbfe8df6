<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml"
  xmlns:i="http://www.google.com/schemas/sitemap-image/1.1" xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"
  xmlns:video="http://www.google.com/schemas/sitemap-video/1.1" xmlns:m="urn:example:mobile">
  <url>
    <loc>https://example.org/storm</loc>
    <xhtml:link rel="alternate" hreflang="en" href="https://example.org/storm"/>
    <xhtml:link rel="alternate" hreflang="fr" href="https://example.org/tempete"/>
    <i:image><i:loc>https://example.org/storm.jpg</i:loc><i:caption>The pier</i:caption></i:image>
    <news:news>
      <news:publication><news:name>Harbour Notes</news:name><news:language>en</news:language></news:publication>
      <news:publication_date>2025-03-04T09:00:00+01:00</news:publication_date>
      <news:title>Storm &amp; tide</news:title>
      <news:keywords>weather, sea</news:keywords>
    </news:news>
  </url>
  <url>
    <loc>https://example.org/film</loc>
    <video:video>
      <video:thumbnail_loc>https://example.org/film.jpg</video:thumbnail_loc>
      <video:title>The ferry</video:title>
      <video:description>Waves &lt; 2 m</video:description>
      <video:content_loc>https://example.org/film.mp4</video:content_loc>
      <video:duration>95</video:duration>
      <video:tag>boats</video:tag>
      <video:restriction relationship="allow">FR</video:restriction>
    </video:video>
    <m:mobile/>
  </url>
  <url><loc> https://example.org/plain </loc><lastmod>2025-03</lastmod><changefreq>Weekly</changefreq><priority>0.0</priority></url>
  <url><loc>/relative</loc><priority>0,25</priority></url>
  <url><loc>https://example.org/?a=1&amp;b=2</loc></url>
  <url><loc>https://example.org/faults</loc><lastmod>soon</lastmod><changefreq>often</changefreq><priority>7</priority></url>
  <url><lastmod>2025-03-04</lastmod></url>
</urlset>
