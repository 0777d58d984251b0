# What all three programs share. It has no network code.
client_libraries = [store_dep, dependency('gio-unix-2.0', include_type: 'system')]
client_sources = []
subdir('config')
subdir('client')
client_dep = declare_dependency(
  link_with: static_library('client', client_sources, dependencies: client_libraries),
  dependencies: client_libraries,
)

# What writes to the store: in roostd, and in roost when no daemon runs.
writing_sources = []
subdir('ingest')
subdir('upkeep')
writing_dep = declare_dependency(
  link_with: static_library('writing', writing_sources, dependencies: client_dep),
  dependencies: client_dep,
)

daemon_sources = []
subdir('sync')
subdir('commands')
subdir('session')
subdir('server')

subdir('cli')
