store_sources += files(
  'index-txn.c',
  'index.c',
  'key-batch.c',
  'key-block.c',
  'key-cursor.c',
  'key-list.c',
  'key.c',
  'kind-totals.c',
  'sort.c',
)
