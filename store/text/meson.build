store_sources += files('media.c', 'pointer.c', 'shapes.c', 'tag-table.c', 'tokenizer.c')
