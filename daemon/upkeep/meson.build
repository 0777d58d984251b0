writing_sources += files('upkeep.c')
