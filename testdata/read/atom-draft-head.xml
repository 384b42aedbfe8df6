<feed version="draft-ietf-atompub-format-05" xmlns="http://purl.org/atom/ns#draft-ietf-atompub-format-05">
  <head><title>Between versions</title><updated>2005-02-01T00:00:00Z</updated></head>
  <entry><title type="HTML">&lt;b&gt;Bold&lt;/b&gt;</title></entry>
</feed>
