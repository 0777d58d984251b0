store_sources += files('segment.c', 'skip-index.c')
