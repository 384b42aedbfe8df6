<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "http://my.netscape.com/publish/formats/rss-0.91.dtd">
<rss version="0.91"> <!-- want: obsolete-version rss -->
<channel><title>Mar&eacute;es</title><link>https://example.org/</link><description>Tides</description><language>fr</language>
<skipHours><hour>24</hour></skipHours> <!-- want: deprecated hour -->
<textInput><title>Find</title><description>A tide</description><name>q</name><link>https://example.org/find</link></textInput> <!-- want: mismatch textInput, poorly-supported textInput -->
<item> <!-- want: missing-element item -->
  <title>A title of more than one hundred characters, which is all that this old version ever allowed an item to have</title> <!-- want: too-long title -->
  <pubDate>Tue, 04 Mar 2025 09:00:00 GMT</pubDate> <!-- want: unknown-element pubDate -->
</item>
</channel></rss>
