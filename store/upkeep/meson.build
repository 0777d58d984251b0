store_sources += files(
  'backup.c',
  'check.c',
  'chore.c',
  'pins.c',
  'prune.c',
  'scan.c',
  'survey.c',
)
