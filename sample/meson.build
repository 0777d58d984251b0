# The sample goes with the reader, which brings cairo; without either it is left out.
cairo_dep = dependency('cairo', required: get_option('reader'), include_type: 'system')
if not cairo_dep.found()
  subdir_done()
endif

executable(
  'roost-sample',
  files(
    'cast-notes.c',
    'cast.c',
    'children.c',
    'drawing.c',
    'main.c',
    'pictures.c',
    'relay.c',
    'script.c',
  ),
  import('gnome').compile_resources('sample-resources', 'sample.gresource.xml'),
  dependencies: [client_dep, relay_dep, cairo_dep, cc.find_library('m')],
  install: get_option('reader'),
)

if get_option('reader')
  install_man('roost-sample.1')
endif
