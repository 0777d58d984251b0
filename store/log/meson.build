store_sources += files('appender.c', 'codec.c', 'log.c', 'small-records.c')
