<feed xmlns="http://www.w3.org/2005/Atom" xmlns:fh="http://purl.org/syndication/history/1.0" xmlns:thr="http://purl.org/syndication/thread/1.0" xmlns:h="http://www.w3.org/1999/xhtml"> <!-- want: mismatch feed -->
<title>Tides</title><updated>2025-03-04T09:00:00Z</updated><author><name>News Desk</name></author>
<id>tag:Example.org,2025:tides</id> <!-- want: fragile-id id -->
<link rel="self" href="https://example.org/a/atom-content.xml"/><link rel="next" href="?page=2"/><fh:complete/>
<icon/> <!-- want: blank icon -->
<subtitle type="xhtml"><h:div/></subtitle> <!-- want: blank subtitle -->
<rights type="xhtml"><h:div onclick="go()">Free</h:div></rights> <!-- want: unsafe-html rights -->
<entry><title>One</title><updated>2025-03-01T09:00:00Z</updated>
  <id>tag:example.org,2999:1</id> <!-- want: fragile-id id -->
  <content type="application/XML ; charset=utf-8"><tide xmlns="https://example.org/own"/></content>
  <link href="/1" thr:count="2"/> <!-- want: mismatch link -->
</entry>
<entry><title>Two</title><updated>2025-03-02T09:00:00Z</updated>
  <id>https://example.org/mare&#x301;e</id> <!-- want: fragile-id id -->
  <content type="application/xml">&lt;tide/></content> <!-- want: mismatch content -->
</entry>
<entry><title>Three</title><updated>2025-03-03T09:00:00Z</updated><id>https://example.org/mar&#xE9;e</id>
  <content type="text/plain"/> <!-- want: blank content -->
</entry>
</feed>
