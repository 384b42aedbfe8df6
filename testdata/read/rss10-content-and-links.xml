<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xml:lang="fr"
         xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:content="http://purl.org/rss/1.0/modules/content/"
         xmlns:l="http://purl.org/rss/1.0/modules/link/" xmlns:h="http://www.w3.org/1999/xhtml">
<channel rdf:about="urn:moulin">
  <title>Le moulin</title><dc:date>2025-03-04</dc:date>
  <image rdf:resource="roue.png"/>
  <items><rdf:Seq><rdf:li rdf:resource="urn:2"/><rdf:li rdf:resource="urn:1"/></rdf:Seq></items>
</channel>
<item rdf:about="urn:1">
  <l:link l:rel="http://purl.org/rss/1.0/modules/proposed/link/#print" l:type="text/html" l:title="Imprimer" rdf:resource="1/print"/>
  <l:permalink rdf:resource="1"/>
  <content:items><rdf:Bag>
    <rdf:li><content:item><content:format rdf:resource="http://www.w3.org/2000/svg"/><rdf:value>un dessin</rdf:value></content:item></rdf:li>
    <rdf:li><content:item><content:format rdf:resource="http://www.w3.org/1999/xhtml"/>
      <rdf:value rdf:parseType="Literal"><h:em>eau</h:em> &amp; farine</rdf:value></content:item></rdf:li>
  </rdf:Bag></content:items>
</item>
<item rdf:about="urn:2"><h:body><h:p class="a&quot;b">1 &lt; 2<h:br/></h:p><h:p/></h:body></item>
<image rdf:about="roue.png"><url>roue.png</url></image>
</rdf:RDF>
