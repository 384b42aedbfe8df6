<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/"
  xmlns:fh="http://purl.org/syndication/history/1.0" xmlns:wfw="http://wellformedweb.org/CommentAPI/" xmlns:xhtml="http://www.w3.org/1999/xhtml">
<channel> <!-- want: missing-recommended channel, redundant channel -->
<title>Tides</title><link>https://example.org/</link><description>High and low</description>
<atom:link rel="self" href="https://example.org/a/rss-profile.xml"/><fh:archive/>
<webMaster>web@example.org (Web Desk)</webMaster><dc:creator>News Desk</dc:creator>
<pubDate>04 Mar 2025 09 : 00 : 00 GMT</pubDate> <!-- want: poorly-supported pubDate -->
<rating>family</rating> <!-- want: poorly-supported rating -->
<cloud domain="" port="80" path="/" registerProcedure="" protocol="http-post"/> <!-- want: blank cloud -->
<skipDays/> <!-- want: missing-recommended skipDays -->
<item><guid>https://example.org/1</guid><atom:content>High</atom:content> <!-- want: redundant item -->
  <description>&lt;a href="http-notes.html">Notes&lt;/a></description> <!-- want: relative-in-html description -->
  <wfw:commentRSS>https://example.org/1/comments</wfw:commentRSS> <!-- want: deprecated wfw:commentRSS -->
  <dcterms:dateAccepted>soon</dcterms:dateAccepted> <!-- want: bad-date dcterms:dateAccepted -->
</item>
<item><guid>https://example.org/2</guid><xhtml:body>Low</xhtml:body> <!-- want: redundant item -->
  <description>Low &lt;!-- water</description> <!-- want: bad-html description -->
</item>
<item><guid>https://example.org/3</guid><atom:content src="https://example.org/3" type="text/html"/>
  <description>&lt;p style="background: URL(sea.png)">Slack&lt;/p></description> <!-- want: unsafe-html description -->
</item>
<item><guid>https://example.org/4</guid><category>tides</category><atom:category term="tides"/> <!-- want: redundant item -->
  <description>&lt;body>Neap&lt;/body></description> <!-- want: bad-html description -->
</item>
<dc:rights>Free</dc:rights> <!-- want: element-order dc:rights -->
</channel>
</rss>
