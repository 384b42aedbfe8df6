<sitemapindex xmlns="https://www.sitemaps.org/schemas/sitemap/0.9"> <!-- want: wrong-namespace sitemapindex -->
<sitemap><loc>https://example.org/a/1.xml</loc><lastmod>2025-03-04T09:00:00</lastmod></sitemap> <!-- want: bad-date lastmod -->
</sitemapindex>
