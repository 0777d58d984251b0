programs = ['commit-pace', 'framer', 'import', 'pipeline', 'workload']
uses = [
  writing_dep,
  workload_dep,
  declare_dependency(sources: files('fixture.c')),
]
