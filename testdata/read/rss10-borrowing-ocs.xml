<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:ocs="http://InternetAlchemy.org/ocs/directory#" xmlns="http://purl.org/rss/1.0/">
  <channel><title>A feed, not a directory</title><ocs:updatePeriod>daily</ocs:updatePeriod></channel>
</rdf:RDF>
