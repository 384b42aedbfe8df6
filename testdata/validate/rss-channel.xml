<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/"
  xmlns:sy="http://purl.org/rss/1.0/modules/syndication/" xmlns:own="https://example.org/own">
<channel> <!-- want: stray-text channel, redundant channel, missing-element channel -->
  <title>Tides &amp; ferries</title>
  <title>Again</title> <!-- want: repeated-element title -->
  <link>https://example.org/</link>
  <atom:link rel="self" href="https://example.org/elsewhere.xml"/> <!-- want: wrong-self atom:link -->
  <language>en_GB</language> <!-- want: bad-language language -->
  <dc:language>en</dc:language>
  <copyright>&amp;copy; Harbour office</copyright> <!-- want: markup-in-text copyright -->
  <managingEditor>News Desk</managingEditor> <!-- want: bad-email managingEditor -->
  <webMaster>Web Desk &lt;web@example.org></webMaster> <!-- want: email-form webMaster -->
  <pubDate>Mon, 04 Mar 2025 09:00:00 GMT</pubDate> <!-- want: wrong-weekday pubDate -->
  <lastBuildDate>Tue, 04 Mar 25 09:00:00 GMT</lastBuildDate> <!-- want: poorly-supported lastBuildDate -->
  <lastbuilddate/> <!-- want: unknown-element lastbuilddate -->
  <guid>1</guid> <!-- want: misplaced-element guid -->
  <docs>/docs</docs> <!-- want: relative-url docs -->
  <ttl>0</ttl> <!-- want: bad-number ttl -->
  <cloud domain="example.org" port="80" path="/" protocol="ftp"/> <!-- want: missing-attribute cloud, unregistered cloud -->
  <sy:updatePeriod>fortnightly</sy:updatePeriod> <!-- want: bad-value sy:updatePeriod -->
  <sy:updateWhen/> <!-- want: unknown-element sy:updateWhen -->
  <own:anything goes="here"><item/></own:anything>
  loose words
  <image>
    <url>https://example.org/logo.svg</url> <!-- want: poorly-supported url -->
    <title>Logo</title> <!-- want: mismatch title -->
    <link>https://example.org</link>
    <width>145</width> <!-- want: bad-number width -->
  </image>
  <textInput> <!-- want: poorly-supported textInput, missing-element textInput -->
    <title>Find</title><description>Find a tide</description>
    <name>2q</name> <!-- want: bad-value name -->
  </textInput>
  <skipHours><hour>0</hour>
    <hour>24</hour> <!-- want: deprecated hour, repeated-value hour -->
  </skipHours>
  <skipDays><day>sunday</day></skipDays> <!-- want: bad-value day -->
  <item><title>First</title><guid>https://example.org/1</guid></item>
  <generator>Late</generator> <!-- want: element-order generator -->
</channel>
</rss>
