<base>
  <corpus corpus-name="guides">
    <corpus-metadata>
      <complement-metadata>
        <lib xml:lang="fr">Pays</lib><lib xml:lang="en">Country</lib>
        <lib xml:lang="fr">Ville</lib><lib xml:lang="en">Town</lib>
      </complement-metadata>
    </corpus-metadata>
  </corpus>
</base>
