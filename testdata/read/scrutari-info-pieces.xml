<info>
  <date>2025-03-04</date>
  <xml-fragment><![CDATA[<base> ]]></xml-fragment>
  <scrutaridata-url>part-1.xml</scrutaridata-url>
  <xml-fragment>&lt;/base></xml-fragment>
</info>
