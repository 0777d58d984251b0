programs = ['messages', 'negentropy', 'nip05-marks', 'policy', 'url']
uses = [relay_dep]

# Driven by the tests in tests/e2e, where the other side is in Python or JavaScript.
executable('negentropy-probe', 'negentropy-probe.c', dependencies: relay_dep)
executable('network-probe', 'listed-resolver.c', 'network-probe.c', dependencies: relay_dep)
