store_sources += files('media.c', 'plain.c', 'pointer.c', 'spans.c', 'tag-table.c', 'tokenizer.c')
