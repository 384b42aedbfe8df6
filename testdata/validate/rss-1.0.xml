<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
  xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:own="https://example.org/own#">
<channel rdf:about="https://example.org/"><title>Tides</title><link>https://example.org/</link><description>High and low</description>
  <language>en</language> <!-- want: unknown-element language -->
  <items><rdf:Seq><rdf:li rdf:resource="https://example.org/1"/><rdf:li resource="https://example.org/2"/>
    <rdf:li/> <!-- want: missing-attribute rdf:li -->
  </rdf:Seq></items>
  <image rdf:resource="https://example.org/logo.png"/> <!-- want: mismatch image -->
</channel>
<textinput rdf:about="https://example.org/find"> <!-- want: mismatch textinput, poorly-supported textinput -->
  <title>Find</title><description>Find a tide</description><name>q</name><link>https://example.org/find</link>
</textinput>
<item rdf:about="https://example.org/1"><title>One</title><link>https://example.org/1</link>
  <dc:subject><rdf:Bag><rdf:li>tides</rdf:li></rdf:Bag></dc:subject>
  <dc:date rdf:resource="https://example.org/today"/>
  <own:place rdf:parseType="Resource"><own:quay>4</own:quay><own:berth>2</own:berth></own:place>
  <own:pair><own:a/><own:b/></own:pair> <!-- want: bad-rdf own:pair -->
  <description><p>Raw</p></description> <!-- want: bad-rdf p -->
</item>
<item rdf:about="https://example.org/1"><title>Two</title><link>https://example.org/2</link></item> <!-- want: repeated-value item -->
<item rdf:about="https://example.org/3"><title>Three</title></item> <!-- want: mismatch item, missing-element item -->
<rdf:Description rdf:about="https://example.org/"><dc:title>Tides</dc:title></rdf:Description>
</rdf:RDF>
