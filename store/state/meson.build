store_sources += files(
  'document.c',
  'entries.c',
  'kv-request.c',
  'kv.c',
  'lists.c',
  'nip05-marks.c',
  'reading-position.c',
  'relay-numbers.c',
  'state.c',
)
