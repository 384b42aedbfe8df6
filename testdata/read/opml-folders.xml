<opml version="1.1" xmlns:x="urn:example:reader">
  <head><title>Subscriptions</title><dateModified>Tue, 04 Mar 2025 09:00:00 GMT</dateModified><ownerName>Harbour Desk</ownerName></head>
  <body>
    <outline text="News">
      <outline title="World">
        <outline text="Tides &amp;amp; weather" XMLURL="https://tides.example/feed" htmlUrl="https://tides.example/" x:crawler="true"/>
      </outline>
      <outline text="Ferry" type="rss" url="https://ferry.example/rss" category="/Travel/Sea, boats" language="en"/>
      <outline text="A bookmark" type="link" url="https://example.org/map"/>
    </outline>
    <outline text="Kiln" description="By <a href="https://kiln.example/" rel="me">the potters</a>." xmlUrl="https://kiln.example/atom"/>
  </body>
</opml>
