programs = ['settings', 'match-index', 'daemon-link']
uses = [daemon_dep]
