<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.calibrant.Calibrant</id>
  <name>Calibrant</name>
  <summary>Judge a model's probabilities, price a threshold, and sign the policy</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-or-later</project_license>
  <description>
    <p>
      Load past cases with their scores and outcomes, see whether the probabilities can be trusted, and find the
      threshold that costs least. Then sign the policy as a versioned contract, which a service verifies before it
      decides each case or holds it.
    </p>
  </description>
  <launchable type="desktop-id">org.calibrant.Calibrant.desktop</launchable>
  <provides>
    <binary>calibrant</binary>
    <binary>calibrant-cli</binary>
    <mediatype>application/x-calibrant-study+json</mediatype>
    <mediatype>application/x-calibrant-contract+json</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
