<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rss="http://purl.org/rss/1.0/"
  xmlns:ocs="http://InternetAlchemy.org/ocs/directory#">
  <rdf:description about="">
    <rdf:description about="https://tides.example/"><rdf:description about="https://tides.example/feed"/></rdf:description>
  </rdf:description>
</rdf:RDF>
