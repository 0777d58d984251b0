store_sources += files(
  'backup.c',
  'check.c',
  'chore.c',
  'follow-lists.c',
  'pins.c',
  'prune.c',
  'scan.c',
  'survey.c',
)
