store_sources += files(
  'fold.c',
  'needle.c',
  'segment.c',
  'skip-index.c',
  'skip-scan.c',
  'terms.c',
  'text.c',
)
