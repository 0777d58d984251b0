"""The sections about a daemon as a whole: starting, idling, delivering and staying fair."""

import json
import os
import subprocess
import time
from random import Random
from statistics import median, quantiles

from . import shapes
from .answers import Answer, timer
from .bench import STRFRY, Bench
from .interfaces import SOCKET, WEBSOCKET, ask_cli, asker
from .programs import Failure, cpu_seconds, running, unbacked_memory

STARTS = 5
IDLE_SECONDS = 2
LOAD_SECONDS = 10
# A daemon that fell short of these was not under the load that the table names.
MIN_LOAD_RATE = 950
MAX_EXPORT_PAUSE = 2


def add_latencies(bench: Bench, table: str, row: str, answers: list[Answer]) -> float:
    times = [answer.seconds for answer in answers]
    p99 = quantiles(times, n=100, method="inclusive")[98]
    bench.report.add(table, row, "median", median(times))
    bench.report.add(table, row, "p99", p99)
    return p99


def start(bench: Bench) -> None:
    table, times = "Daemon", []
    bench.store()
    for _ in range(STARTS):
        began = time.perf_counter()
        with (bench.daemon(settled=False) as daemon,
              timer([bench.timer, "remote", daemon.socket]) as ask):
            ask(shapes.request(limit=1))
            times.append(time.perf_counter() - began)
    bench.report.add(table, "From its start to a first answer", "time", median(times))

    with bench.daemon() as daemon:
        time.sleep(IDLE_SECONDS)
        used = cpu_seconds(daemon.pid)
        time.sleep(IDLE_SECONDS)
        used = max(cpu_seconds(daemon.pid) - used, 0) / IDLE_SECONDS
        memory = unbacked_memory(daemon.pid)
    bench.report.add(table, "Idle", "memory", memory, "B")
    bench.report.add(table, "Idle", "CPU a second", used)
    bench.report.at_most("Idle daemon, memory", memory, 30e6, "B")
    bench.report.at_most("Idle daemon, CPU a second", used, 1e-4, "s")


def cold(bench: Bench) -> None:
    dice = Random(bench.options.seed)
    each = shapes.queries(bench.corpus, dice) | shapes.searches(bench.corpus, dice)
    files = [path for path in bench.store().rglob("*") if path.is_file()]
    for shape in "feed, 50 events", "one author", "50 ids", "hashtag", "common word", "rare word":
        times = []
        for _ in range(3):
            for path in files:
                with path.open("rb") as file:
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            times.append(ask_cli(bench, each[shape]()).seconds)
        bench.report.add("With nothing in the page cache", shape, "cli", median(times))

    for path in files:  # for the sections after this one
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass


def live(bench: Bench) -> None:
    for name in [SOCKET, WEBSOCKET, *(peer for peer in bench.peers if peer == STRFRY)]:
        with asker(bench, name) as ask:
            answers = [ask(["EVENT"]) for _ in range(bench.options.requests)]
        add_latencies(bench, "From publishing to the OK and the delivery", name, answers)
        if not all(answer.count == 1 for answer in answers):
            bench.report.faults.append(f"{name} did not deliver every event")


def load(bench: Bench) -> None:
    table = "10,000 subscriptions, 1,000 events a second, an export and a stalled client"
    feed = shapes.queries(bench.corpus, Random(bench.options.seed))["feed, 50 events"]
    answers, memory = [], 0
    with (bench.daemon() as daemon,
          running([bench.timer, "load", str(daemon.port), daemon.socket, str(LOAD_SECONDS)],
                  stdout=subprocess.PIPE) as loader,
          timer([bench.timer, "remote", str(daemon.port)]) as ask):
        loader.stdout.readline()
        while loader.poll() is None:
            answers.append(ask(feed()))
            memory = max(memory, unbacked_memory(daemon.pid))
            time.sleep(0.01)
        if loader.returncode != 0:
            raise Failure("the load could not be applied")
        totals = json.loads(loader.stdout.read())

    rate, pause = totals.pop("rate"), totals.pop("pause")
    p99 = add_latencies(bench, table, "Another client's feed", answers)
    bench.report.add(table, "The daemon", "memory", memory, "B")
    for name, count in totals.items():
        bench.report.add(table, f"Events {name}", "number", count, "")
    bench.report.add(table, "Events published", "rate", rate, "/s")
    bench.report.add(table, "Events exported", "longest pause", pause)
    if totals["delivered"] != totals["due"] or totals["doubled"] or totals["stray"]:
        raise Failure(f"not every event came exactly once: {totals}")
    if rate < MIN_LOAD_RATE:
        raise Failure(f"only {rate:.0f} events a second were published and delivered")
    if pause > MAX_EXPORT_PAUSE:
        raise Failure(f"the export stood still for {pause:.1f} s")
    bench.report.at_most("Feed under load, p99", p99, 0.02, "s")
