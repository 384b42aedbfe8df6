<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:media="http://search.yahoo.com/mrss/"
  xmlns:podcast="https://podcastindex.org/namespace/1.0">
<channel> <!-- want: missing-self channel, missing-recommended channel -->
<title>Harbour radio</title><link>https://example.org/</link><description>Talk</description><language>en</language>
<itunes:explicit>no</itunes:explicit> <!-- want: bad-value itunes:explicit -->
<itunes:duration>5:00</itunes:duration> <!-- want: misplaced-element itunes:duration -->
<itunes:owner><itunes:name>Radio Desk</itunes:name></itunes:owner> <!-- want: missing-element itunes:owner -->
<itunes:category text="Sports"><itunes:category text="Swimming"/></itunes:category>
<itunes:category text="Sports"><itunes:category text="Books"/></itunes:category> <!-- want: bad-value itunes:category -->
<itunes:category text="Games &amp; Hobbies"/> <!-- want: deprecated itunes:category -->
<itunes:category text=""/> <!-- want: bad-value itunes:category -->
<itunes:category text="History"><itunes:category text=""/></itunes:category> <!-- want: bad-value itunes:category -->
<itunes:author>&lt;b>Radio Desk&lt;/b></itunes:author> <!-- want: markup-in-text itunes:author -->
<podcast:guid>harbour</podcast:guid> <!-- want: bad-id podcast:guid -->
<podcast:invented/> <!-- want: unregistered podcast:invented -->
<podcast:liveItem status="soon" start="2025-03-04T09:00:00Z"> <!-- want: bad-value podcast:liveItem -->
  <pubDate>soon</pubDate> <!-- want: bad-date pubDate -->
</podcast:liveItem>
<item><title>One</title><guid>https://example.org/1</guid> <!-- want: missing-recommended item -->
  <itunes:duration>1:5</itunes:duration> <!-- want: bad-value itunes:duration -->
  <itunes:episode>0</itunes:episode> <!-- want: bad-number itunes:episode -->
  <podcast:transcript url="https://example.org/1.vtt"/> <!-- want: missing-attribute podcast:transcript -->
  <media:group> <!-- want: missing-element media:group -->
    <media:content type="audio/mpeg"> <!-- want: missing-recommended media:content -->
      <media:hash algo="sha-1">00ff</media:hash> <!-- want: bad-value media:hash -->
    </media:content>
  </media:group>
  <media:content><media:player url="https://example.org/play"/></media:content>
  <media:group>
    <media:content url="https://example.org/1.mp3" isDefault="true"><media:hash>0123456789abcdef0123456789abcdef</media:hash>
      <media:hash algo="md5">0123456789abcdef0123456789abcdef</media:hash> <!-- want: redundant media:hash -->
    </media:content>
    <media:content url="https://example.org/1.ogg" isDefault="true"/> <!-- want: redundant media:content -->
  </media:group>
  <media:thumbnail url="https://example.org/1.png" time="1:5:1.25"/>
  <media:thumbnail url="https://example.org/1.png" time="1:60:1"/> <!-- want: bad-value media:thumbnail -->
  <media:rating scheme="urn:mpaa">pg</media:rating>
  <media:rating>pg</media:rating> <!-- want: bad-value media:rating -->
  <media:credit role="Host">Radio Desk</media:credit> <!-- want: bad-value media:credit -->
  <media:restriction relationship="deny" type="country">fr zz</media:restriction> <!-- want: bad-value media:restriction -->
  <media:text type="html" start="0:00:03.5">&lt;p>Hello&lt;/p></media:text>
</item>
</channel>
</rss>
