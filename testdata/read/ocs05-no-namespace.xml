<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <directory rdf:about="https://example.org/ocs"><dc:title>Harbours</dc:title></directory>
  <channel rdf:about="https://tides.example/">
    <dc:title>Tides</dc:title>
    <formats><rdf:Alt><rdf:li><rdf:Description rdf:about="https://tides.example/feed"/></rdf:li></rdf:Alt></formats>
  </channel>
</rdf:RDF>
