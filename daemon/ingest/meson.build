writing_sources += files(
  'batch.c',
  'commit-pace.c',
  'framer.c',
  'import-summary.c',
  'import.c',
  'ingest.c',
  'pipeline.c',
  'rate-meter.c',
  'recent-ids.c',
  'source.c',
  'verifier.c',
  'write-stage.c',
)
