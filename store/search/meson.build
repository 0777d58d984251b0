store_sources += files('fold.c', 'needle.c', 'terms.c', 'text.c')
