<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-calibrant-study+json">
    <comment>Calibrant study</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.calibrant.Calibrant"/>
    <glob pattern="*.study.json"/>
  </mime-type>
  <mime-type type="application/x-calibrant-contract+json">
    <comment>Calibrant policy contract</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.calibrant.Calibrant"/>
    <glob pattern="*.contract.json"/>
  </mime-type>
</mime-info>
