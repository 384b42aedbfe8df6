<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:slash="http://purl.org/rss/1.0/modules/slash/">
<channel> <!-- want: missing-self channel -->
<title>Tides</title><link>https://example.org/</link><description>High and low</description>
<item> <!-- want: missing-element item, missing-recommended item -->
  <link>https://example.org/marée</link> <!-- want: bad-url link -->
  <slash:comments>2</slash:comments> <!-- want: missing-recommended slash:comments -->
</item>
<item>
  <title/> <!-- want: blank title -->
  <guid>post-2</guid> <!-- want: bad-id guid -->
  <content:encoded>&lt;img src="tide.png"></content:encoded> <!-- want: element-order content:encoded, relative-in-html content:encoded -->
  <description>A <b>spring</b> tide</description> <!-- want: unescaped-markup b -->
  <enclosure url="ftp://example.org/a.mp3" length="1 MB" type="mp3"/> <!-- want: bad-url enclosure, bad-number enclosure, bad-media-type enclosure -->
  <enclosure url="https://example.org/a.mp3" length="0" type="audio/mpeg"/> <!-- want: poorly-supported enclosure -->
  <pubDate>01 Jan 1970 00:00:00 GMT</pubDate> <!-- want: implausible-date pubDate -->
</item>
<item>
  <title>It&#146;s high</title> <!-- want: odd-character title -->
  <guid isPermaLink="false">post-2</guid> <!-- want: repeated-value guid -->
  <description><![CDATA[<p onclick="go()">Go</p>]]></description> <!-- want: unsafe-html description -->
</item>
<item>
  <guid isPermaLink="false" ispermalink="no">7</guid> <!-- want: unknown-attribute guid, fragile-id guid -->
  <description>A Vec&lt;T> of tides</description> <!-- want: bad-html description -->
  <author>desk@example.org (News Desk)</author>
</item>
</channel>
</rss>
