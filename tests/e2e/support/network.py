"""Driving relay/net through network-probe, and the small servers that its tests need."""

import contextlib
import socket

from .probe import Probe, built

STRANGER, FOLLOW, USER = range(3)
NAMES = ["relay.invalid=127.0.0.1", "two.invalid=127.0.0.2,127.0.0.1"]


class Network(Probe):
    """Knows the host names in NAMES and no others. `lookups` lists those that it asked for."""

    def __init__(self, environment=None, **settings):
        super().__init__(built("network-probe"), *NAMES, environment=environment)
        self.lookups = []
        self.configure(**settings)

    def configure(self, **settings):
        self.write(["configure", settings])

    def read(self):
        while (line := super().read())[0] == "lookup":
            self.lookups.append(line[1])
        return line

    def ask(self, *command):
        self.write(command)
        return self.read()

    def open(self, url, named_by=USER):
        return self.ask("open", url, named_by)


@contextlib.contextmanager
def idle_port(host="127.0.0.1", port=0, listening=False):
    """A port of ours that refuses connections, or if `listening` takes them and says nothing."""
    with socket.socket() as holder:
        holder.bind((host, port))
        if listening:
            holder.listen()
        yield holder.getsockname()[1]
