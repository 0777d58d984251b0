store_sources += files(
  'commit.c',
  'compaction.c',
  'ledger.c',
  'pending.c',
  'rebuild.c',
  'salvage.c',
  'writer.c',
)
