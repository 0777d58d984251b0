fuzz_dep = declare_dependency(
  link_whole: static_library('fuzz', 'fuzz.c', dependencies: store_dep),
  dependencies: [writing_dep, relay_dep],
)
replay = static_library('replay', 'replay.c', dependencies: store_dep)

foreach name : [
  'event', 'filter', 'import', 'log', 'message',
  'negentropy', 'reference', 'search', 'text', 'url',
]
  source = 'fuzz-@0@.c'.format(name)
  program = executable('replay-' + name, source, link_with: replay, dependencies: fuzz_dep)
  seeds = meson.current_source_dir() / 'seeds' / name
  test(name, program, args: seeds, suite: 'fuzz', protocol: 'tap')

  # Built by ./run in this folder.
  if cc.get_id() == 'clang'
    executable(
      'fuzz-' + name,
      objects: program.extract_objects(source),
      dependencies: fuzz_dep,
      link_args: '-fsanitize=fuzzer',
      build_by_default: false,
    )
  endif
endforeach
