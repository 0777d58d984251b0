store_libraries = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('jansson', version: '>= 2.14'),
  dependency('libcrypto'),
  dependency('libsecp256k1', version: '>= 0.2.0'),
  dependency('libutf8proc'),
  dependency('lmdb'),
  xxhash_dep,
]

store_sources += files('error.c', 'generation.c', 'rules.c', 'snapshot.c', 'store.c')
subdir('system')
subdir('event')
subdir('filter')
subdir('verify')
subdir('log')
subdir('index')
subdir('write')
subdir('query')
subdir('search')
subdir('text')
subdir('views')
subdir('state')
subdir('upkeep')

store_dep = declare_dependency(
  link_with: static_library(
    'store',
    store_sources,
    include_directories: root_include,
    dependencies: store_libraries,
  ),
  include_directories: root_include,
  dependencies: store_libraries,
)
