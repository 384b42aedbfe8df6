<feed version="0.3" xmlns="http://purl.org/atom/ns#">
  <title type="text/html" mode="base64">PGI+T3Zlbjwv
    Yj4gbG9n</title>
  <tagline type="application/xhtml+xml" mode="escaped">&lt;i&gt;Bread&lt;/i&gt;</tagline>
  <modified>2004-05-01T10:00:00Z</modified>
  <entry>
    <issued>2004-04-30T08:00:00</issued><author><name>Night Shift</name><url>/night</url></author>
    <content type="multipart/alternative">
      <content type="text/plain">Rye</content><content type="text/html" mode="escaped">&lt;p&gt;Rye&lt;/p&gt;</content>
    </content>
  </entry>
</feed>
