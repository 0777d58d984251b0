# All but main(), so that unit tests can link with it. Of daemon_dep it takes nothing that
# needs libwebsockets or libcurl, so the linker drops them and roost starts quickly.
cli_dep = declare_dependency(
  link_with: static_library(
    'cli',
    files(
      'arguments.c',
      'cli.c',
      'ephemeral.c',
      'filter-arguments.c',
      'flow.c',
      'follow-lists.c',
      'import.c',
      'kind-names.c',
      'kv.c',
      'lists.c',
      'output.c',
      'req.c',
      'safe-text.c',
      'settings.c',
      'status-printer.c',
      'status.c',
      'time-argument.c',
      'upkeep.c',
      'view-printer.c',
      'views.c',
    ),
    dependencies: daemon_dep,
  ),
  dependencies: daemon_dep,
)

roost = executable('roost', 'main.c', dependencies: cli_dep, install: true)
