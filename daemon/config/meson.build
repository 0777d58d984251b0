client_sources += files(
  'config-file.c',
  'config.c',
  'media-path.c',
  'paths.c',
  'setting-table.c',
  'setting-types.c',
  'settings.c',
)
