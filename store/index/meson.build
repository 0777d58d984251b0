store_sources += files('batch.c', 'cursor.c', 'index.c', 'key.c', 'sort.c')
