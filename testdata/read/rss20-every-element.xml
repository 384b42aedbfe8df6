<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:a="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/"
     xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:sy="http://purl.org/rss/1.0/modules/syndication/"
     xmlns:fh="http://purl.org/syndication/history/1.0" xmlns:tide="https://example.org/ns/tide">
<channel>
  <a:title>Loses to the core title</a:title>
  <title>Harbour &amp;amp; Quay</title>
  <link>/</link>
  <a:link rel="self" href="feed.xml"/>
  <a:link rel="prev-archive" href="2024.xml"/>
  <a:icon>/icon.png</a:icon>
  <description>News &lt;em&gt;daily&lt;/em&gt;</description>
  <language>en-GB</language>
  <copyright>Harbour Office</copyright>
  <managingEditor>desk@example.org (News Desk)</managingEditor>
  <webMaster>web@example.org</webMaster>
  <pubDate>Tue, 04 Mar 2025 09:00:00 GMT</pubDate>
  <lastBuildDate>Wed, 05 Mar 2025 09:00:00 GMT</lastBuildDate>
  <category domain="topics">Sea</category>
  <generator>Logbook 2</generator>
  <docs>https://example.org/rss</docs>
  <cloud domain="example.org" port="80" path="/RPC2" registerProcedure="notify" protocol="xml-rpc"/>
  <ttl>90</ttl>
  <image><url>logo.png</url><title>Logo</title><link>/</link><width>88</width><height>31</height><description>An anchor</description></image>
  <rating>(PICS-1.1 labels)</rating>
  <textInput><title>Find</title><description>Search</description><name>q</name><link>/find</link></textInput>
  <skipHours><hour>3</hour><hour>24</hour><hour>0</hour></skipHours>
  <skipDays><day>sunday</day></skipDays>
  <sy:updatePeriod>hourly</sy:updatePeriod><sy:updateFrequency>2</sy:updateFrequency>
  <fh:complete/>
  <item xml:base="2025/">
    <title>Ferry times</title>
    <link>ferry</link>
    <description>Short</description>
    <content:encoded><![CDATA[<p>Long <a href="map">map</a></p>]]></content:encoded>
    <author>quay@example.org (Quay Desk)</author>
    <dc:creator>Loses to the author</dc:creator>
    <category>Ferries</category>
    <comments>ferry#comments</comments>
    <enclosure url="horn.mp3" length="1,200" type="audio/mpeg"/>
    <guid isPermaLink="false">ferry-1</guid>
    <pubDate>Tue, 04 Mar 2025 08:00:00 GMT</pubDate>
    <a:updated>2025-03-04T10:00:00Z</a:updated>
    <source url="https://example.net/feed">Island Post</source>
    <tide:table tide:unit="m" port="north"><tide:high>4.2</tide:high></tide:table>
  </item>
  <item><guid>https://example.org/permalink</guid><dc:title>From Dublin Core</dc:title><dc:date>2025-03</dc:date><dc:subject>Nets</dc:subject></item>
  <item><guid>1234</guid><description>An id that is <b>no</b> address<br/></description></item>
</channel>
</rss>
