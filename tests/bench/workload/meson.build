workload_libraries = [store_dep, cc.find_library('m')]
workload_dep = declare_dependency(
  link_with: static_library(
    'workload',
    'all-cores.c',
    'cast.c',
    'ceiling.c',
    'composer.c',
    'prose.c',
    'workload.c',
    'zipf.c',
    dependencies: workload_libraries,
  ),
  dependencies: workload_libraries,
)

workload_program = executable('roost-workload', 'main.c', dependencies: workload_dep)
