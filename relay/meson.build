relay_libraries = [
  store_dep,
  dependency('libcurl', version: '>= 7.88', include_type: 'system'),
  dependency('libwebsockets', version: '>= 4.1', include_type: 'system'),
]

relay_sources = []
subdir('wire')
subdir('net')
subdir('server')
subdir('sync')

relay_dep = declare_dependency(
  link_with: static_library('relay', relay_sources, dependencies: relay_libraries),
  dependencies: relay_libraries,
)
