programs = [
  'cases', 'key-blocks', 'model', 'planner', 'readers', 'recovery', 'small-records', 'upkeep',
]
uses = [
  declare_dependency(
    link_with: static_library('store-tests', 'helpers.c', dependencies: support_dep),
  ),
]

# It replaces libc's writing and syncing, which no other test may get by accident.
test(
  'faults',
  executable('test-store-faults', 'test-faults.c', 'faulty-disk.c', dependencies: [support_dep, uses]),
  suite: 'store',
  protocol: 'tap',
  timeout: 300,
)
