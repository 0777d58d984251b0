project(
  'roost',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu17', 'buildtype=debugoptimized', 'warning_level=2', 'b_pie=true'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DROOST_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-fstack-protector-strong',
    '-fstack-clash-protection',
    '-fcf-protection',
  ),
  language: 'c',
)
if get_option('optimization') != '0' and get_option('b_sanitize') == 'none'
  add_project_arguments('-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=2', language: 'c')
endif
# xxHash can choose among x86's vector units as it runs, which halves the cost of a checksum.
xxhash_dep = dependency('libxxhash', version: '>= 0.8')
if cc.has_function(
  'XXH3_64bits_withSeed_dispatch',
  prefix: '#include <xxh_x86dispatch.h>',
  dependencies: xxhash_dep,
)
  add_project_arguments('-DHAVE_XXH_DISPATCH', language: 'c')
endif
add_project_link_arguments('-Wl,-z,relro', '-Wl,-z,now', language: 'c')

# Headers are always named from the top: #include "store/event/event.h".
root_include = include_directories('.')

store_sources = []
if get_option('b_sanitize') == 'thread'
  subdir('tests/tsan')
endif
subdir('store')
subdir('relay')
subdir('daemon')
if get_option('reader')
  subdir('ui')
  subdir('data/reader')
  subdir('po')
endif
subdir('sample')
subdir('data')
if get_option('tests')
  subdir('tests')
endif
