if get_option('reader')
  programs = [
    'feed-merge', 'image-decode', 'markdown', 'note-card', 'passage', 'route', 'row-layout',
    'row-list', 'wording',
  ]
  uses = [reader_dep]
endif
