<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-eigenlens-project">
    <comment>Eigenlens project</comment>
    <icon name="eigenlens"/>
    <glob pattern="*.eigenlens"/>
  </mime-type>
</mime-info>
