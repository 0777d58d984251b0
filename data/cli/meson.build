install_man('roost.1')

foreach completion : [
  ['roost.bash', 'bash-completion/completions', 'roost'],
  ['roost.fish', 'fish/vendor_completions.d', 'roost.fish'],
  ['roost.zsh', 'zsh/site-functions', '_roost'],
]
  install_data(
    completion[0],
    install_dir: get_option('datadir') / completion[1],
    rename: completion[2],
  )
endforeach
