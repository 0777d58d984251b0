<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/roost/sample">
    <file>script.ini</file>
  </gresource>
</gresources>
