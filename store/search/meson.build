store_sources += files('needle.c', 'segment.c', 'skip-index.c', 'terms.c')
