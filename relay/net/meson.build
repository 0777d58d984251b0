relay_sources += files(
  'address-scope.c',
  'first-hop.c',
  'http-transfer.c',
  'http.c',
  'network.c',
  'policy.c',
  'relay-info.c',
  'url.c',
  'websocket-client.c',
  'websocket-context.c',
  'websocket-socket.c',
)
