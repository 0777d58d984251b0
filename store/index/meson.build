store_sources += files('batch.c', 'cursor.c', 'index-txn.c', 'index.c', 'key.c', 'kind-totals.c', 'sort.c')
