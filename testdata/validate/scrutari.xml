<base>
<indexation-group corpus-path="reports" thesaurus-path="topics">
  <indexation fiche-id="1" motcle-id="water"/>
  <indexation fiche-id="9" motcle-id="water"/> <!-- want: dangling-reference indexation -->
  <indexation fiche-id="1" motcle-id="fire" poids="0"/> <!-- want: dangling-reference indexation, bad-number indexation -->
</indexation-group>
<base-metadata> <!-- want: misplaced-element base-metadata, missing-element base-metadata -->
  <base-name>harbour</base-name><intitule-short><lib xml:lang="en">Harbour</lib></intitule-short>
</base-metadata>
<corpus corpus-name="reports">
  <fiche fiche-id="1"><titre>Tides</titre><href>https://example.org/1</href><date>2019</date></fiche>
  <fiche fiche-id="1"><titre>Again</titre></fiche> <!-- want: repeated-value fiche, missing-recommended fiche -->
</corpus>
<corpus corpus-name="notes"><fiche fiche-id="1"><titre>Note</titre><href>https://example.org/n</href>
  <newer/> <!-- want: unregistered newer -->
</fiche></corpus>
<thesaurus thesaurus-name="topics"><motcle motcle-id="water"><lib xml:lang="en">Water</lib></motcle></thesaurus>
<indexation-group corpus-path="letters" thesaurus-path="topics"> <!-- want: dangling-reference indexation-group -->
  <indexation fiche-id="1" motcle-id="water"/>
</indexation-group>
</base>
