store_sources += files('segment.c', 'sieve.c', 'skip-index.c')
