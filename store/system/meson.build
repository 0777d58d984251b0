store_sources += files('damage-note.c', 'disk.c', 'environment.c', 'watch.c')
