store_sources += files('merge.c', 'plan.c', 'query.c', 'walk.c')
