store_sources += files('merge.c', 'plan.c', 'query.c', 'seeks.c', 'skip-scan.c', 'walk.c')
