<weblogUpdates version="2" updated="Tue, 04 Mar 2025 09:00:00 GMT" count="812">
  <weblog name="Kiln Log" url="https://kiln.example/" when="90" rssUrl="https://kiln.example/atom"/>
  <weblog name="Tides" url="https://tides.example/" when="soon"/>
</weblogUpdates>
