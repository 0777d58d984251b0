support_sources += files('scratch-dir.c', 'scratch-store.c', 'test-data.c', 'test-events.c')
