<feed xmlns="http://www.w3.org/2005/Atom" xmlns:thr="http://purl.org/syndication/thread/1.0" xmlns:at="http://purl.org/atompub/tombstones/1.0">
<id>tag:example.org,2025-3:feed</id> <!-- want: bad-id id -->
<title>A Vec&lt;T> &amp; more</title>
<subtitle type="text/html">Tides</subtitle> <!-- want: bad-value subtitle -->
<rights xml:lang="English">Free</rights> <!-- want: bad-language rights -->
<updated> 2025-03-04T09:00:00Z</updated> <!-- want: stray-space updated -->
<link rel="self" href="https://EXAMPLE.org:443/a/atom.xml"/>
<link href="/"/>
<link rel="alternate" href="/other"/> <!-- want: repeated-element link -->
<link rel="alternate" hreflang="fr" href="/fr/é"/>
<link rel="me too" href="/"/> <!-- want: bad-value link -->
<link rel="tides" href="/"/> <!-- want: unregistered link -->
<at:deleted-entry ref="https://example.org/0" when="2025-03-04T09:00:00Z"/>
<at:deleted-entry ref="https://example.org/0" when="2025-03-04T09:00:00Z"/> <!-- want: repeated-value at:deleted-entry -->
<entry> <!-- want: missing-element entry, missing-element entry -->
  <id>https://example.org</id> <!-- want: fragile-id id -->
  <title type="xhtml">No div</title> <!-- want: bad-xhtml title -->
  <updated>2025-03-04T09:00:00Z</updated>
  <published>2025-02-30T09:00:00Z</published> <!-- want: bad-date published -->
</entry>
<entry> <!-- want: missing-element entry -->
  <id>urn:uuid:0b9f3c1e-7d55-4c0a-9a41-5e2f6d8c7b10</id><title>Two</title>
  <updated>2025-03-04T09:00:00Z</updated> <!-- want: shared-value updated -->
  <author><name>News Desk</name><email>desk@example.org (News Desk)</email></author> <!-- want: bad-email email -->
  <content type="image/png">not base64!</content> <!-- want: bad-value content -->
  <link rel="replies" href="/2/replies" thr:count="some"/> <!-- want: bad-number link -->
  <thr:in-reply-to href="/1"/> <!-- want: missing-attribute thr:in-reply-to -->
</entry>
<entry>
  <id>https://example.org/3</id><title>Three</title><updated>2025-03-05T09:00:00Z</updated>
  <source><id>https://example.org/b</id><title>B</title><author><name>B Desk</name></author></source> <!-- want: missing-recommended source -->
  <content type="xhtml" xml:base="https://example.org/3/"> <!-- want: unsafe-html content -->
    <div xmlns="http://www.w3.org/1999/xhtml"><a href="map">Map</a><script>go()</script></div>
  </content>
  <category term="tides" scheme="topics"/> <!-- want: relative-url category -->
</entry>
<logo>logo.png</logo> <!-- want: misplaced-element logo -->
</feed>
