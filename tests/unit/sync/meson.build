programs = ['spans', 'backlog', 'paging', 'routing', 'context']
uses = declare_dependency(
  link_with: static_library(
    'simulation',
    files('fake-relay.c', 'simulation.c'),
    dependencies: [support_dep, relay_dep],
  ),
  dependencies: relay_dep,
)
