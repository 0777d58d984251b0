daemon_sources += files(
  'access.c',
  'call-group.c',
  'commands-daemon.c',
  'commands-fetch.c',
  'commands-import.c',
  'commands-kv.c',
  'commands-sync.c',
  'commands-upkeep.c',
  'commands-views.c',
  'commands.c',
  'daemon.c',
  'hub.c',
  'live.c',
  'logging.c',
  'match-index.c',
  'message-parser.c',
  'publish.c',
  'reconciliation.c',
  'reload.c',
  'session-calls.c',
  'session.c',
  'subscription.c',
  'unix-server.c',
  'websocket-server.c',
)

daemon_dep = declare_dependency(
  link_with: static_library('daemon', daemon_sources, dependencies: [writing_dep, relay_dep]),
  dependencies: [writing_dep, relay_dep],
)

roostd = executable(
  'roostd',
  'main.c',
  dependencies: [daemon_dep, dependency('libsystemd')],
  install: true,
)
