daemon_sources += files(
  'alarm.c',
  'asks.c',
  'channel.c',
  'context-feed.c',
  'discovery.c',
  'host.c',
  'saved.c',
  'saver.c',
  'sync.c',
  'why.c',
  'worker.c',
)
