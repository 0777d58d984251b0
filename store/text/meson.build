store_sources += files('media.c', 'pointer.c', 'spans.c', 'tag-table.c', 'tokenizer.c')
