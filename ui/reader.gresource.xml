<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/roost/Reader">
    <file>style.css</file>
    <file>app/main-menu.ui</file>
    <file>app/sidebar.ui</file>
    <file>app/status-window.ui</file>
    <file>app/welcome.ui</file>
    <file>app/window.ui</file>
    <file>media/image-viewer.ui</file>
    <file>media/picture.ui</file>
    <file>notes/note-row.ui</file>
    <file>notes/person-row.ui</file>
    <file>pages/feed-view.ui</file>
    <file>pages/profile-header.ui</file>
    <file>pages/relay-row.ui</file>
    <file>pages/relays-page.ui</file>
    <file>pages/search-page.ui</file>
    <file>preferences/preferences.ui</file>
    <file>widgets/facts-window.ui</file>
    <file>widgets/placeholder.ui</file>
  </gresource>
  <gresource prefix="/app/roost/Reader/icons/scalable/actions">
    <file alias="roost-like-symbolic.svg">icons/roost-like-symbolic.svg</file>
    <file alias="roost-mention-symbolic.svg">icons/roost-mention-symbolic.svg</file>
    <file alias="roost-relay-symbolic.svg">icons/roost-relay-symbolic.svg</file>
    <file alias="roost-reply-symbolic.svg">icons/roost-reply-symbolic.svg</file>
    <file alias="roost-repost-symbolic.svg">icons/roost-repost-symbolic.svg</file>
    <file alias="roost-verified-symbolic.svg">icons/roost-verified-symbolic.svg</file>
    <file alias="roost-zap-symbolic.svg">icons/roost-zap-symbolic.svg</file>
    <file>app.roost.Reader.svg</file>
  </gresource>
</gresources>
