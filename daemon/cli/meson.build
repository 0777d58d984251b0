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
      'time-argument.c',
      'commands/follow-lists.c',
      'commands/import.c',
      'commands/kv.c',
      'commands/lists.c',
      'commands/req.c',
      'commands/settings.c',
      'commands/status.c',
      'commands/upkeep.c',
      'commands/views.c',
      'print/flow.c',
      'print/kind-names.c',
      'print/output.c',
      'print/safe-text.c',
      'print/status-printer.c',
      'print/view-printer.c',
    ),
    dependencies: daemon_dep,
  ),
  dependencies: daemon_dep,
)

roost = executable('roost', 'main.c', dependencies: cli_dep, install: true)
