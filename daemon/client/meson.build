client_sources += files(
  'call-message.c',
  'client.c',
  'current-viewer.c',
  'daemon-link.c',
  'launch.c',
  'line-channel.c',
  'programs.c',
  'store-status.c',
  'unix-socket.c',
)
