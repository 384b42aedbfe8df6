<RSS Version="0.94"><Channel><TITLE>Capitals</TITLE>
<Item><description type="text/plain">a &lt;b&gt; c</description><expirationDate>4 Mar 2025</expirationDate></Item>
</Channel></RSS>
