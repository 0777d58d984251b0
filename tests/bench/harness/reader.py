"""The reader's start, beside that of an empty window, on a display of its own."""

import os
import subprocess
import threading
import time
from statistics import median

from .bench import Bench
from .programs import START_SECONDS, Command, Failure, running, unbacked_memory

READER = "Reader"
FIRST_NOTES = "First notes"
STARTS = 7


def time_until(command: Command, sign: str, display: str) -> tuple[float, int]:
    """The seconds until a program logs `sign`, and its memory then."""
    environment = os.environ | {
        "DISPLAY": display, "GDK_BACKEND": "x11", "GSK_RENDERER": "cairo", "GTK_A11Y": "none",
        "G_MESSAGES_DEBUG": "roost-timing",
        "DBUS_SESSION_BUS_ADDRESS": "disabled:", "GSETTINGS_BACKEND": "memory",
    }
    began = time.perf_counter()
    with running(command, env=environment, stdout=subprocess.PIPE,
                 stderr=subprocess.STDOUT) as process:
        deadline = threading.Timer(START_SECONDS, process.terminate)
        deadline.start()
        seen = any(sign in line for line in process.stdout)
        deadline.cancel()
        if not seen:
            raise Failure(f"{command[0]} never logged '{sign}'")
        return time.perf_counter() - began, unbacked_memory(process.pid)


def reader(bench: Bench) -> None:
    build = bench.options.build
    programs: dict[str, tuple[Command, str]] = {
        "An empty window": ([build / "tests/bench/timer/empty-window"], "first frame drawn"),
        FIRST_NOTES: ([build / "ui/roost-reader", "--offline", "--data-dir", bench.store()],
                      "first notes drawn"),
    }
    with bench.daemon(), running(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"],
                                 stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        display = f":{server.stdout.readline().strip()}"
        rounds = [[time_until(*program, display) for program in programs.values()]
                  for _ in range(STARTS)]

    for name, starts in zip(programs, zip(*rounds)):
        bench.report.add(READER, name, "time", median(seconds for seconds, _ in starts))
        bench.report.add(READER, name, "memory", median(memory for _, memory in starts), "B")
    empty, first_notes = bench.report.find(READER, "time").values()
    bench.report.at_most("Reader's first notes : an empty window", first_notes / empty, 1.5)
