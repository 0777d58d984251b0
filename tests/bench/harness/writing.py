"""The sections that move whole stores: import, pull, export and upkeep."""

import shutil
from pathlib import Path

from .bench import ROOST, Bench
from .programs import Usage, disk_usage, measure, output_of

IMPORT = "Import"
RATE = "events"


def add_usage(bench: Bench, table: str, row: str, usage: Usage,
              folder: Path | None = None) -> float:
    rate = bench.corpus.events / usage.seconds
    bench.report.add(table, row, RATE, rate, "/s")
    bench.report.add(table, row, "time", usage.seconds)
    bench.report.add(table, row, "memory", usage.memory, "B")
    if folder is not None:
        bench.report.add(table, row, "disk", disk_usage(folder), "B")
    return rate


def disk_ratio(bench: Bench, folder: Path) -> float:
    return disk_usage(folder) / bench.corpus.path.stat().st_size


def fastest_peer(bench: Bench) -> float | None:
    rates = bench.report.find(IMPORT, RATE)
    return max((rates[peer] for peer in bench.peers if peer in rates), default=None)


def expect_same_events(bench: Bench, folder: Path, cause: str) -> None:
    """The events that other sections have published are of none of these kinds."""
    kinds = '{"kinds":[0,1,3,5,6,7,1111,9735,10002,30023]}'
    found, expected = (int(output_of(bench.roost("count", kinds, folder=each)))
                       for each in (folder, bench.store()))
    if found != expected:
        bench.report.faults.append(f"{cause} left {found} events, not {expected}")


def importing(bench: Bench) -> None:
    report = bench.report
    ceiling = float(output_of([bench.timer, "ceiling"]))
    usage = bench.fill(ROOST)
    rate = add_usage(bench, IMPORT, ROOST, usage, bench.store())
    report.at_most("Import, memory", usage.memory, 700e6, "B")
    report.at_most("Disk after import : JSON Lines", disk_ratio(bench, bench.store()), 1.5)
    add_usage(bench, IMPORT, "Roost, all duplicates", bench.import_into(bench.store()))

    if bench.has_forgeries:
        folder = bench.empty_folder("scratch")
        usage = measure([bench.timer, "import-one-at-a-time", folder, bench.corpus.path], bench.log)
        plain_rate = add_usage(bench, IMPORT, "Roost without batches", usage)
        report.at_least("Import with forgeries : without batches", rate / plain_rate, 0.9)
        expect_same_events(bench, folder, "importing without batches")
        shutil.rmtree(folder)
    else:
        report.at_least("Import : verifying one at a time on all cores", rate / ceiling, 1.25)

    for peer in bench.peers:
        add_usage(bench, IMPORT, peer, bench.fill(peer), bench.store(peer))
    if (peer_rate := fastest_peer(bench)) and not bench.has_forgeries:
        report.at_least("Import : the faster peer", rate / peer_rate, 6)
    report.add(IMPORT, "Verifying one at a time", RATE, ceiling, "/s")
    report.add(IMPORT, "The JSON Lines", "disk", bench.corpus.path.stat().st_size, "B")


def pull(bench: Bench) -> None:
    folder = bench.empty_folder("scratch")
    with bench.daemon() as source:
        usage = measure([bench.roostd, "--data-dir", folder, "--once", "--no-discovery",
                         "--relay", f"ws://127.0.0.1:{source.port}", "--mirror", "{}"], bench.log)
    rate = add_usage(bench, "Pull", "From a roostd on the same cores", usage, folder)
    if peer_rate := fastest_peer(bench):
        bench.report.at_least("Pull : the faster peer's import", rate / peer_rate, 3)
    expect_same_events(bench, folder, "pulling")
    shutil.rmtree(folder)


def upkeep(bench: Bench) -> None:
    """Works on a backup, so that the other sections see the store as an import leaves it."""
    table = "Export and upkeep"
    copy = bench.empty_folder("scratch") / "copy"
    add_usage(bench, table, "export", measure(bench.roost("export"), bench.log))
    add_usage(bench, table, "backup", measure(bench.roost("backup", copy), bench.log), copy)
    for verb in "check", "reindex", "compact":
        add_usage(bench, table, verb, measure(bench.roost(verb, folder=copy), bench.log), copy)
    bench.report.at_most("Disk after compaction : JSON Lines", disk_ratio(bench, copy), 1.2)
    expect_same_events(bench, copy, "upkeep")
    shutil.rmtree(copy.parent)
