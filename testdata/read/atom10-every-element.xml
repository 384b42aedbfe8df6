<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0" xml:lang="en">
  <id>urn:orchard</id><title>1 &lt; 2 &amp;amp; &lt;b&gt;</title><subtitle>Pears &amp; plums</subtitle>
  <rights type="html">&amp;copy; Orchard</rights><updated>2025-04-08T09:00:00.5+02:00</updated>
  <generator uri="https://example.org/quill">Quill</generator><icon>i.png</icon><logo>l.png</logo>
  <link href="/"/><link rel="http://www.iana.org/assignments/relation/self" href=""/><link rel="hub" href="/hub"/>
  <author><name>Garden Desk</name><uri>/about</uri></author><contributor><name>Bee Club</name></contributor>
  <entry xml:lang="de">
    <id>urn:1</id><title type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">Die <b>Birne</b></div></title>
    <link rel="replies" type="text/html" href="1#c"/><link href="1" hreflang="de"/><link href="1.txt" type="text/plain"/>
    <link rel="enclosure" href="1.ogg" type="audio/ogg" length="9"/>
    <category term="pear" scheme="urn:fruit" label="Pear"/><published>2025-04-01T00:00:00Z</published>
    <summary>a &lt; b</summary>
    <content type="xhtml" xml:base="/2025/"><div xmlns="http://www.w3.org/1999/xhtml"><div>one</div><div>two</div></div></content>
  </entry>
  <entry>
    <source><title>Hedge News</title><link rel="self" href="https://example.net/atom"/><author><name>Hedge Desk</name></author></source>
    <content type="image/png">iVBORw0K</content>
  </entry>
  <at:deleted-entry ref="urn:0" when="2025-04-02T00:00:00Z"><at:by><name>Garden Desk</name></at:by><at:comment>Wrong tree</at:comment></at:deleted-entry>
</feed>
