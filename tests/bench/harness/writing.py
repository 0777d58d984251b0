"""The sections that move whole stores: import, pull, export and upkeep."""

import shutil
import subprocess
from pathlib import Path
from statistics import median

from .bench import ROOST, Bench
from .holdings import count_events, expect_same_events, expect_workload, is_complete
from .programs import Failure, Usage, disk_usage, measure, output_of, running

IMPORT = "Import"
RATE = "events"
IMPORT_RUNS = 3
REPEAT_UP_TO_EVENTS = 1_000_000
MAX_CEILING_SIGNATURES = 200_000  # a few seconds on two cores


def add_usage(bench: Bench, table: str, row: str, events: int, usage: Usage,
              folder: Path | None = None) -> float:
    rate = events / usage.seconds
    bench.report.add(table, row, RATE, rate, "/s")
    bench.report.add(table, row, "time", usage.seconds)
    bench.report.add(table, row, "memory", usage.memory, "B")
    if folder is not None:
        bench.report.add(table, row, "disk", disk_usage(folder), "B")
    return rate


def disk_ratio(bench: Bench, folder: Path) -> float:
    return disk_usage(folder) / bench.corpus.path.stat().st_size


def fastest_peer(bench: Bench) -> float | None:
    """Unknown unless every peer has a rate."""
    rates = bench.report.find(IMPORT, RATE)
    if not all(peer in rates for peer in bench.peers):
        return None
    return max((rates[peer] for peer in bench.peers), default=None)


def import_beside_ceiling(bench: Bench) -> tuple[Usage, float]:
    """The two take turns, so that a change in the machine's speed meets both."""
    events = bench.corpus.events
    ceiling = [bench.timer, "ceiling", str(min(10 * events, MAX_CEILING_SIGNATURES))]
    usages, ceilings = [], [float(output_of(ceiling))]
    for _ in range(IMPORT_RUNS if events <= REPEAT_UP_TO_EVENTS else 1):
        usages.append(bench.fill(ROOST))
        expect_workload(bench)
        ceilings.append(float(output_of(ceiling)))
    usage = Usage(median(each.seconds for each in usages), max(each.memory for each in usages))
    return usage, median(ceilings)


def importing(bench: Bench) -> None:
    report, events = bench.report, bench.corpus.events
    usage, ceiling = import_beside_ceiling(bench)
    rate = add_usage(bench, IMPORT, ROOST, events, usage, bench.store())
    report.at_most("Import, memory", usage.memory, 700e6, "B")
    report.at_most("Disk after import : JSON Lines", disk_ratio(bench, bench.store()), 1.5)
    add_usage(bench, IMPORT, "Roost, all duplicates", events,
              bench.import_into(bench.store(), again=True))

    if bench.corpus.forgeries:
        folder = bench.empty_folder("scratch")
        usage = measure([bench.timer, "import-one-at-a-time", folder, bench.corpus.path], bench.log)
        expect_same_events(bench, folder, "importing without batches")
        plain_rate = add_usage(bench, IMPORT, "Roost without batches", events, usage)
        report.at_least("Import with forgeries : without batches", rate / plain_rate, 0.9)
        shutil.rmtree(folder)
    else:
        report.at_least("Import : verifying one at a time on all cores", rate / ceiling, 1.25)

    for peer in bench.peers:
        usage = bench.fill(peer)
        if is_complete(bench, peer):
            add_usage(bench, IMPORT, peer, events, usage, bench.store(peer))
    if (peer_rate := fastest_peer(bench)) and not bench.corpus.forgeries:
        report.at_least("Import : the faster peer", rate / peer_rate, 6)
    report.add(IMPORT, "Verifying one at a time", RATE, ceiling, "/s")
    report.add(IMPORT, "The JSON Lines", "disk", bench.corpus.path.stat().st_size, "B")


def pull(bench: Bench) -> None:
    folder = bench.empty_folder("scratch")
    with bench.daemon() as source:
        usage = measure([bench.roostd, "--data-dir", folder, "--once", "--no-discovery",
                         "--relay", f"ws://127.0.0.1:{source.port}", "--mirror", "{}"], bench.log)
    expect_same_events(bench, folder, "pulling")
    rate = add_usage(bench, "Pull", "From a roostd on the same cores", count_events(bench, folder),
                     usage, folder)
    if peer_rate := fastest_peer(bench):
        bench.report.at_least("Pull : the faster peer's import", rate / peer_rate, 3)
    shutil.rmtree(folder)


def export(bench: Bench, events: int) -> Usage:
    with running(["wc", "-l"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as counter:
        usage = measure(bench.roost("export"), bench.log, sink=counter.stdin)
        lines = int(counter.communicate()[0])
    if lines != events:
        raise Failure(f"export printed {lines} lines for {events} events")
    return usage


def upkeep(bench: Bench) -> None:
    """Works on a backup, so that the other sections see the store as an import leaves it."""
    table, events = "Export and upkeep", count_events(bench, bench.store())
    copy = bench.empty_folder("scratch") / "copy"
    add_usage(bench, table, "export", events, export(bench, events))
    jobs = {"backup": bench.roost("backup", copy)}
    jobs |= {verb: bench.roost(verb, folder=copy) for verb in ("check", "reindex", "compact")}
    for verb, job in jobs.items():
        usage = measure(job, bench.log)
        expect_same_events(bench, copy, verb)
        add_usage(bench, table, verb, events, usage, copy)
    bench.report.at_most("Disk after compaction : JSON Lines", disk_ratio(bench, copy), 1.2)
    shutil.rmtree(copy.parent)
