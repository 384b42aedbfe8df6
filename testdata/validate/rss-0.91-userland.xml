<rss version="0.91"> <!-- want: obsolete-version rss -->
<channel><title>Mar&eacute;es</title> <!-- want: undeclared-entity title -->
<link>https://example.org/</link><description>Tides</description><language>fr</language>
<skipHours><hour>0</hour></skipHours> <!-- want: mismatch hour -->
<textinput><title>Find</title><description>A tide</description><name>q</name><link>https://example.org/find</link></textinput> <!-- want: mismatch textinput, poorly-supported textinput -->
</channel></rss>
