daemon_sources += files('daemon-commands.c', 'daemon.c', 'logging.c', 'reload.c')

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
