<opml version="2.0">
<head><title>Feeds</title><windowLeft>-20</windowLeft><ownerEmail>desk@example.org</ownerEmail>
  <expansionState>1, two</expansionState> <!-- want: bad-number expansionState -->
  <ownerId>mailto:desk@example.org</ownerId> <!-- want: bad-url ownerId -->
  <dateCreated>01 Jan 1970 00:00 GMT</dateCreated> <!-- want: implausible-date dateCreated -->
</head>
<body>
<outline text="News" colour="red">
  <outline text="Tides" title="Tides" type="rss" xmlUrl="https://example.org/tides.xml"/>
  <outline text="Tides" title="Tides" type="rss" xmlurl="https://example.org/tides.xml"/> <!-- want: unknown-attribute outline, missing-attribute outline -->
  <outline text="Tides" xmlUrl="https://example.org/tides.xml"/> <!-- want: missing-recommended outline -->
  <outline text="Map" type="link" isComment="no"/> <!-- want: bad-value outline, missing-attribute outline -->
  <outline text="" url="https://example.org/map"/> <!-- want: blank outline, missing-recommended outline -->
  <outline text="&lt;b>Map&lt;/b>" title="&lt;b>Map&lt;/b>"/> <!-- want: markup-in-text outline -->
</outline>
</body>
</opml>
