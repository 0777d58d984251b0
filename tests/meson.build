support_sources = []
subdir('support')
support_dep = declare_dependency(
  link_with: static_library('support', support_sources, dependencies: store_dep),
  dependencies: store_dep,
)

subdir('bench')
subdir('fuzz')
executable('races', 'tsan/races.c', dependencies: store_dep, build_by_default: false)

test_environment = environment({'G_TEST_SRCDIR': meson.project_source_root()})

# Each folder sets `programs`, its NAME for every test-NAME.c, and `uses`, what they link with.
foreach area : [
  'event', 'verify', 'store', 'search', 'views', 'state',
  'net', 'sync', 'ingest', 'server', 'cli', 'ui',
]
  programs = []
  uses = []
  subdir('unit' / area)
  foreach name : programs
    program = executable(
      'test-@0@-@1@'.format(area, name),
      'unit' / area / 'test-@0@.c'.format(name),
      dependencies: [support_dep, uses],
    )
    test(name, program, suite: area, protocol: 'tap', env: test_environment, timeout: 300)
  endforeach
endforeach
