executable(
  'roost-timer',
  'answer.c',
  'connection.c',
  'import.c',
  'library.c',
  'load.c',
  'main.c',
  'remote.c',
  dependencies: [workload_dep, writing_dep, relay_dep],
)

if get_option('reader')
  executable(
    'empty-window',
    'empty-window.c',
    dependencies: dependency('libadwaita-1', include_type: 'system'),
  )
endif
