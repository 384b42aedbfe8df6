<rss version="2.0" xmlns:itunes="http://www.itunes.com/DTDs/Podcast-1.0.dtd" xmlns:media="http://search.yahoo.com/mrss"
     xmlns:podcast="https://podcastindex.org/namespace/1.0">
<channel>
  <title>Kiln Talk</title>
  <itunes:author>The Studio</itunes:author>
  <itunes:image href="cover.jpg"/>
  <itunes:explicit>false</itunes:explicit>
  <itunes:owner><itunes:name>The Studio</itunes:name><itunes:email>studio@example.org</itunes:email></itunes:owner>
  <itunes:category text="Arts"><itunes:category text="Design"/></itunes:category>
  <podcast:locked owner="studio@example.org">yes</podcast:locked>
  <podcast:funding url="/give">Buy us clay</podcast:funding>
  <podcast:value type="lightning" method="keysend"><podcast:valueRecipient type="node" address="02ab" split="99" fee="true"/></podcast:value>
  <podcast:podping usesPodping="true"/>
  <item>
    <itunes:title>Cone six</itunes:title>
    <itunes:summary>On firing</itunes:summary>
    <itunes:duration>1:02:03</itunes:duration>
    <itunes:episode>7</itunes:episode>
    <enclosure url="7.mp3" length="" type="audio/mpeg"/>
    <podcast:transcript url="7.vtt" type="text/vtt"/>
    <podcast:soundbite startTime="0" duration="30.5">Opening</podcast:soundbite>
    <podcast:season name="Glazes">2</podcast:season>
  </item>
  <item>
    <media:group>
      <media:title>Wheel</media:title>
      <media:description>Clay &amp; water</media:description>
      <media:content url="wheel.mp4" medium="video" duration="61.5"><media:credit role="camera">Second Unit</media:credit></media:content>
      <media:thumbnail url="wheel.jpg" width="320"/>
      <media:community><media:statistics views="5"/></media:community>
    </media:group>
  </item>
</channel>
</rss>
