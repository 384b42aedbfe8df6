<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/ocs/directory/0.5/#" xmlns:dc="http://purl.org/dc/elements/1.1/">
<directory rdf:about="https://example.org/ocs"><channels><rdf:Bag>
  <rdf:li rdf:resource="https://example.org/"/>
  <rdf:li rdf:resource="https://example.org/feed"/> <!-- want: dangling-reference rdf:li -->
</rdf:Bag></channels></directory>
<channel rdf:about="https://example.org/"><formats><rdf:Alt><rdf:li>
  <rdf:Description rdf:about="https://example.org/feed">
    <dc:language>English</dc:language> <!-- want: bad-language dc:language -->
    <format/> <!-- want: missing-attribute format -->
  </rdf:Description>
</rdf:li></rdf:Alt></formats></channel>
</rdf:RDF>
