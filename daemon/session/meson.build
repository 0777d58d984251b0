daemon_sources += files(
  'access.c',
  'hub.c',
  'live.c',
  'match-index.c',
  'message-parser.c',
  'publish.c',
  'reconciliation.c',
  'session-calls.c',
  'session.c',
  'subscription.c',
  'unix-server.c',
  'websocket-server.c',
)
