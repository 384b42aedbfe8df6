<?xml version="2.0" encoding="us-ascii"?> <!-- want: bad-version -->
<opml version="2.0" xmlns:a="https://example.org/x" xmlns:b="https://example.org/x">
<head>
  <title>Fish & chips</title> <!-- want: bare-ampersand title -->
  <ownerName>Caf&eacute;</ownerName> <!-- want: undeclared-entity ownerName -->
  <a:x>]]></a:x> <!-- want: bad-markup a:x -->
  <a:x>é</a:x> <!-- want: invalid-bytes a:x -->
  <a:x:y/> <!-- want: bad-markup a:x:y -->
  <a:x a:k="1" b:k="2"/> <!-- want: bad-attribute a:x -->
  <c:x/> <!-- want: undeclared-prefix c:x -->
  <?tool=1?> <!-- want: bad-markup head -->
</head>
<body><outline text=Tides /></body> <!-- want: bad-attribute outline -->
</opml>
