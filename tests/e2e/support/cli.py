"""Ways to run roost that Programs.roost() lacks: for JSON, in the background and on a terminal."""

import contextlib
import fcntl
import json
import os
import struct
import subprocess
import termios
import threading

from . import nostr
from .programs import ROOST, TIMEOUT, assert_no_fault


def as_lines(events):
    return "".join(nostr.dumps(event) + "\n" for event in events)


def store(programs, *events):
    programs.roost("import", "-", input=as_lines(events))


def objects(programs, *arguments, **options):
    """What a command prints as JSON Lines."""
    lines = programs.roost(*arguments, **options).stdout.split("\n")
    assert lines.pop() == ""
    return [json.loads(line) for line in lines]


@contextlib.contextmanager
def started(programs, *arguments, env=None, **streams):
    """A running roost, which is killed if it outlasts the block or the timeout."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
               **streams}
    command = [ROOST, "--data-dir", programs.data_dir, *map(str, arguments)]
    with subprocess.Popen(command, env={**programs.env, **(env or {})}, **streams) as process:
        watchdog = threading.Timer(TIMEOUT, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def on_terminal(programs, *arguments, status=0, columns=80, typed="", env=None):
    """All that reaches a terminal, from both output streams, with "\\n" for its line ends."""
    screen, tty = os.openpty()
    fcntl.ioctl(tty, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    env = {"TERM": "xterm", "NO_COLOR": "", **(env or {})}
    shown = b""
    with started(programs, *arguments, env=env, stdin=tty, stdout=tty, stderr=tty) as process:
        os.close(tty)
        os.write(screen, typed.encode())
        with contextlib.suppress(OSError):  # how a terminal tells that its program has gone
            while part := os.read(screen, 1 << 16):
                shown += part
        os.close(screen)
        text = shown.decode().replace("\r\n", "\n")
        assert process.wait() == status, text
    assert_no_fault(text)
    return text
