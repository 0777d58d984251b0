client_sources += files(
  'config-file.c',
  'config.c',
  'paths.c',
  'setting-table.c',
  'setting-types.c',
  'settings.c',
)
