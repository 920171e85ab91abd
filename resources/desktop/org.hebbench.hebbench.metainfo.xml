<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.hebbench.hebbench</id>
  <name>Hebbench</name>
  <summary>Train, watch and compare extreme learning machines</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Watch Hebbian learning turn noise into filters, intrinsic plasticity shape each node's outputs, and pruning cut a
      network down, live and on your own tables or images.
    </p>
    <p>Compare methods on the same folds, export figures, reports and models, and teach with interactive lessons.</p>
  </description>
  <launchable type="desktop-id">hebbench.desktop</launchable>
  <provides>
    <binary>hebbench</binary>
    <mediatype>application/x-hebbench-project</mediatype>
    <mediatype>application/x-hebbench-model</mediatype>
    <mediatype>application/x-hebbench-lesson</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
