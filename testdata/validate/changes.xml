<weblogUpdates version="2" updated="Tue, 04 Mar 2025 09:00:00 GMT">
<weblog name="Tides" when="5"/> <!-- want: missing-attribute weblog -->
</weblogUpdates>
