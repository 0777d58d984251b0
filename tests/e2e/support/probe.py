"""Talking to a test program that reads and prints one JSON value a line."""

import json
import os
import queue
import subprocess
import threading

from .clients import TIMEOUT
from .programs import BUILD


def built(name):
    return BUILD / "tests/unit/net" / name


class Probe:
    """Leaving the `with` block ends its input, after which it must exit cleanly."""

    def __init__(self, *command, environment=None):
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **(environment or {})},
        )
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=self._read_all)
        self._reader.start()

    def _read_all(self):
        for line in self._process.stdout:
            self._lines.put(line)
        self._lines.put(b'["exited"]')

    def write(self, value):
        self._process.stdin.write(json.dumps(value).encode() + b"\n")
        self._process.stdin.flush()

    def read(self):
        return json.loads(self._lines.get(timeout=TIMEOUT))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self._process.stdin.close()
            assert self._process.wait(timeout=TIMEOUT) == 0
        finally:
            self._process.kill()
            self._reader.join()
            self._process.stdout.close()
