store_sources += files('filter-json.c', 'filter.c', 'key-set.c', 'needle.c', 'search-terms.c')
