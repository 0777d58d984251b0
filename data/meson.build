subdir('cli')

install_man('roostd.1', 'roost.conf.5')
install_data('roost.conf', install_dir: get_option('datadir') / 'doc' / 'roost' / 'examples')

configure_file(
  input: 'roostd.service.in',
  output: 'roostd.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib' / 'systemd' / 'user',
)
