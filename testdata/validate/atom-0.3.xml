<feed version="0.3" xmlns="http://purl.org/atom/ns#"> <!-- want: obsolete-version feed -->
<title>Tides</title><link rel="alternate" type="text/html" href="https://example.org/"/><modified>2004-03-04T09:00:00Z</modified>
<updated>2004-03-04T09:00:00Z</updated> <!-- want: unknown-element updated -->
<entry> <!-- want: missing-element entry -->
  <title mode="escaped" type="text/html">&lt;b>One&lt;/b></title>
  <link rel="alternate" href="https://example.org/1"/> <!-- want: missing-attribute link -->
  <issued>2004-03-04T09:00:00</issued>
  <modified>2004-03-04T09:00:00</modified> <!-- want: bad-date modified -->
  <content type="text/html" mode="base64">PGI+T25lPC9iPg==</content>
  <content type="multipart/alternative" mode="xml"> <!-- want: unknown-attribute content -->
    <content type="text/plain">One</content>
    <content type="text/html" mode="base64">%</content> <!-- want: bad-value content -->
    <content type="multipart/alternative"><content>One</content></content> <!-- want: bad-media-type content -->
  </content>
  <content type="multipart/alternative"/> <!-- want: missing-element content -->
</entry>
</feed>
