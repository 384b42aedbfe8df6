<base>
  <indexation-group corpus-path="notes" thesaurus-path="topics">
    <indexation fiche-id="1" motcle-id="w" poids="3"/>
    <indexation fiche-id="1" motcle-id="w"/>
    <indexation fiche-id="1" motcle-id="gone"/>
    <indexation fiche-id="9" motcle-id="w"/>
  </indexation-group>
  <corpus corpus-name="notes">
    <fiche fiche-id="1">
      <titre>Wells &lt;b&gt;</titre><soustitre>Rain &lt; 50&nbsp;mm</soustitre><href>wells</href><lang>en</lang><date>2019</date>
      <complement/><complement>Field notes</complement>
      <attr ns="sct" key="authors"><val>Water Desk</val></attr><attr ns="sct" key="authors"><val>Map Team</val></attr>
      <geoloc><lat>15,4</lat><lon>-15.12</lon></geoloc>
    </fiche>
    <corpus-metadata><href-parent>https://wells.example/notes/</href-parent></corpus-metadata>
  </corpus>
  <corpus corpus-name="talks"><fiche fiche-id="1"><titre>The same id</titre></fiche></corpus>
  <base-metadata>
    <authority>wells.example</authority><base-name>library</base-name>
    <intitule-short><lib xml:lang="fr">Puits</lib></intitule-short><intitule-short><lib xml:lang="en">Wells</lib></intitule-short>
  </base-metadata>
  <thesaurus thesaurus-name="topics"><motcle motcle-id="w"><lib xml:lang="fr">eau</lib><lib xml:lang="en">water</lib></motcle></thesaurus>
</base>
