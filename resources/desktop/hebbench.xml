<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-hebbench-project">
    <comment>Hebbench project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="hebbench"/>
    <glob pattern="*.hbproj"/>
  </mime-type>
  <mime-type type="application/x-hebbench-model">
    <comment>Hebbench model</comment>
    <sub-class-of type="application/zip"/>
    <icon name="hebbench"/>
    <glob pattern="*.hbmodel"/>
  </mime-type>
  <mime-type type="application/x-hebbench-lesson">
    <comment>Hebbench lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="hebbench"/>
    <glob pattern="*.hblesson"/>
  </mime-type>
</mime-info>
