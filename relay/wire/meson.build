relay_sources += files(
  'client-message.c',
  'message.c',
  'negentropy-backlog.c',
  'negentropy-frame.c',
  'negentropy-set.c',
  'negentropy.c',
  'reason.c',
  'relay-message.c',
)
