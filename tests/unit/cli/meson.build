programs = ['text', 'time']
uses = [cli_dep]
