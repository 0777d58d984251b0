daemon_sources += files(
  'call-group.c',
  'commands.c',
  'fetch-commands.c',
  'import-commands.c',
  'kv-commands.c',
  'sync-commands.c',
  'upkeep-commands.c',
  'view-commands.c',
)
