i18n = import('i18n')
translations = meson.project_source_root() / 'po'

desktop_file = i18n.merge_file(
  input: 'app.roost.Reader.desktop.in',
  output: '@BASENAME@',
  type: 'desktop',
  po_dir: translations,
  install: true,
  install_dir: get_option('datadir') / 'applications',
)
metainfo_file = i18n.merge_file(
  input: 'app.roost.Reader.metainfo.xml.in',
  output: '@BASENAME@',
  po_dir: translations,
  install: true,
  install_dir: get_option('datadir') / 'metainfo',
)
install_data(
  'app.roost.Reader.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)
install_man('roost-reader.1')

desktop_validator = find_program('desktop-file-validate', required: false)
if desktop_validator.found()
  test('desktop-file', desktop_validator, args: desktop_file, suite: 'ui')
endif
metainfo_validator = find_program('appstreamcli', required: false)
if metainfo_validator.found()
  test('metainfo', metainfo_validator, args: ['validate', '--no-net', metainfo_file], suite: 'ui')
endif
