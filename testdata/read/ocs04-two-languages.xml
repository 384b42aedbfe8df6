<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:o="http://InternetAlchemy.org/ocs/directory#" xmlns:dc="http://purl.org/metadata/dublin_core#">
  <rdf:description about="">
    <dc:title>Island channels</dc:title>
    <rdf:description about="https://ferry.example/">
      <rdf:description about="https://ferry.example/en.rdf">
        <dc:language>en</dc:language><o:updatePeriod>daily</o:updatePeriod><o:updateFrequency>4</o:updateFrequency>
      </rdf:description>
      <rdf:description about="https://ferry.example/es.txt"><o:language>es</o:language><o:contentType>text/plain</o:contentType></rdf:description>
      <dc:title>Ferry</dc:title>
      <dc:subject>boats, timetables</dc:subject>
    </rdf:description>
  </rdf:description>
</rdf:RDF>
