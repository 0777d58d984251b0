store_sources += files('merge.c', 'plan.c', 'query.c', 'skip-scan.c', 'walk.c')
