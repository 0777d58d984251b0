"""The reader on a display of its own: its start beside that of an empty window, and scrolling."""

import json
import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from .bench import Bench
from .programs import START_SECONDS, Command, Failure, output_of, running, unbacked_memory

READER = "Reader"
FIRST_NOTES = "First notes"
STARTS = 7
SCROLLING = "Reader, scrolling"
SCROLL_MARKS = (2_000, 10_000, 20_000)  # notes
PAGES_A_TURN = 100


@contextmanager
def screen() -> Iterator[dict[str, str]]:
    """Yields the environment for a program to be shown there."""
    with running(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"],
                 stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield os.environ | {
            "DISPLAY": f":{server.stdout.readline().strip()}", "GDK_BACKEND": "x11",
            "GSK_RENDERER": "cairo", "GTK_A11Y": "none", "G_MESSAGES_DEBUG": "roost-timing",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "GSETTINGS_BACKEND": "memory",
        }


def time_until(command: Command, sign: str, environment: dict[str, str]) -> tuple[float, int]:
    """The seconds until a program logs `sign`, and its memory then."""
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


def require_reader(bench: Bench, *tools: str) -> None:
    if not (bench.options.build / "ui/roost-reader").exists():
        raise Failure(f"{bench.options.build} has no reader: build it with -Dreader=true, or "
                      "leave reader and scroll out of --sections")
    if missing := [tool for tool in tools if shutil.which(tool) is None]:
        raise Failure(f"this section needs {' and '.join(missing)}")


def reader(bench: Bench) -> None:
    require_reader(bench, "Xvfb")
    build = bench.options.build
    programs: dict[str, tuple[Command, str]] = {
        "An empty window": ([build / "tests/bench/timer/empty-window"], "first frame drawn"),
        FIRST_NOTES: ([build / "ui/roost-reader", "--offline", "--data-dir", bench.store()],
                      "first notes drawn"),
    }
    with bench.daemon(), screen() as environment:
        rounds = [[time_until(*program, environment) for program in programs.values()]
                  for _ in range(STARTS)]

    for name, starts in zip(programs, zip(*rounds)):
        bench.report.add(READER, name, "time", median(seconds for seconds, _ in starts))
        bench.report.add(READER, name, "memory", median(memory for _, memory in starts), "B")
    empty, first_notes = bench.report.find(READER, "time").values()
    bench.report.at_most("Reader's first notes : an empty window", first_notes / empty, 1.5)


def scroll(bench: Bench) -> None:
    """On a copy of the store, since the reader saves its place, which tells how far it is."""
    require_reader(bench, "Xvfb", "xdotool")
    folder = bench.empty_folder("scrolled")
    output_of(bench.roost("backup", folder))
    feed = output_of(bench.roost("feed", "--json", "--limit", str(SCROLL_MARKS[-1] + 1)))
    times = [int(json.loads(line)["position"].split(":")[0]) for line in feed.split("\n") if line]

    def notes_passed() -> int:
        place = subprocess.run(bench.roost("kv", "get", "roost.reading", "home", folder=folder),
                               capture_output=True, encoding="utf-8").stdout.split()
        return sum(time > int(place[0]) for time in times) if place else 0

    # A key that comes during GTK's animation of the last one moves only part of a page.
    (folder / "gtk-4.0").mkdir()
    (folder / "gtk-4.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=false\n")
    log = bench.folder / "reader.log"
    command = [bench.options.build / "ui/roost-reader", "--offline", "--data-dir", folder]
    with screen() as environment, log.open("w") as output, running(
            command, env=environment | {"XDG_CONFIG_HOME": str(folder)}, stdout=output,
            stderr=output) as process:

        def xdotool(*arguments: str) -> None:
            subprocess.run(["xdotool", *arguments], env=environment, check=True,
                           timeout=START_SECONDS)

        xdotool("search", "--sync", "--onlyvisible", "--name", "Home", "windowfocus", "--sync")
        for mark in (mark for mark in SCROLL_MARKS if mark < len(times)):
            logged = log.stat().st_size
            for _ in range(mark // PAGES_A_TURN):
                xdotool("key", "--delay", "20", "j", *["Page_Down"] * PAGES_A_TURN)
                if notes_passed() >= mark:
                    break
            else:
                raise Failure(f"the reader did not scroll to note {mark:,}")

            row = f"to note {mark:,}"
            bench.report.add(SCROLLING, row, "memory", unbacked_memory(process.pid), "B")
            said = log.read_text()[logged:].rpartition("first notes drawn")[2]
            stalls = list(map(int, re.findall(r"stall (\d+) ms", said)))
            bench.report.add(SCROLLING, row, "turns over 30 ms", len(stalls), "")
            if stalls:
                bench.report.add(SCROLLING, row, "longest", max(stalls) / 1000)
    shutil.rmtree(folder)
