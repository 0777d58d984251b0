"""The options of the benchmark, and the order of its sections."""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from . import chart, reader, reading, serving, writing
from .bench import ROOST, Bench
from .interfaces import INTERFACES, LIBRARY
from .programs import Failure
from .report import Report
from .shapes import USUAL_QUERIES

SOURCE = Path(__file__).resolve().parents[3]
PROGRAMS = ["daemon/cli/roost", "daemon/server/roostd", "tests/bench/timer/roost-timer",
            "tests/bench/workload/roost-workload"]
READER_PROGRAMS = ["ui/roost-reader", "tests/bench/timer/empty-window"]
TARGETS_FROM_EVENTS = 1_000_000

# Those that add events to the store, or empty the page cache, come last.
SECTIONS: dict[str, Callable[[Bench], None]] = {
    "import": writing.importing,
    "queries": reading.queries,
    "count": reading.counts,
    "search": reading.search,
    "views": reading.views,
    "kv": reading.key_values,
    "start": serving.start,
    "reader": reader.reader,
    "scroll": reader.scroll,
    "pull": writing.pull,
    "upkeep": writing.upkeep,
    "live": serving.live,
    "load": serving.load,
    "cold": serving.cold,
}


def names_among(known: Iterable[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if unknown := set(text.split(",")) - set(known):
            raise ArgumentTypeError(f"{', '.join(unknown)} is not among {','.join(known)}")
        return text.split(",")
    return parse


def sizes(text: str) -> list[int]:
    numbers = sorted(map(int, text.split(",")))
    if numbers[0] < 1000:
        raise ArgumentTypeError("a size is at least 1000")
    return numbers


def absolute(text: str) -> Path:
    return Path(text).expanduser().absolute()


def adapter(text: str) -> tuple[str, Path]:
    name, _, program = text.partition("=")
    if not name.isalnum() or not program:
        raise ArgumentTypeError("give NAME=PROGRAM")
    return name, absolute(program)


def parse_options() -> Namespace:
    parser = ArgumentParser(prog="tests/bench/run",
                            description="Time Roost through each of its interfaces.")
    add = parser.add_argument
    add("--sizes", type=sizes, default="10000,1000000", help="numbers of events (%(default)s)")
    add("--sections", type=names_among(SECTIONS), default=",".join(SECTIONS), help="(%(default)s)")
    add("--interfaces", type=names_among(INTERFACES), default=",".join(INTERFACES),
        help="for queries, count, search, views and kv; the library always (%(default)s)")
    add("--requests", type=int, default=100, help="of each shape (%(default)s)")
    add("--seed", type=int, default=1, help="of the workload and the requests (%(default)s)")
    add("--follows", type=int, default=500, help="(%(default)s)")
    add("--workload", default="", metavar="OPTIONS",
        help="for roost-workload, as in --workload='--order shuffled'")
    add("--strfry", type=absolute, metavar="PROGRAM", help="run this strfry beside Roost")
    add("--adapter", type=adapter, action="append", default=[], metavar="NAME=PROGRAM",
        help="run an embedded store beside Roost, through its adapter")
    add("--build", type=absolute, metavar="DIR", help="use these programs and build nothing")
    add("--work", type=absolute, metavar="DIR", help="keep and reuse workloads and stores here")
    add("--json", type=Path, metavar="FILE", help="also write all figures here")
    add("--chart", type=Path, metavar="FILE", help="draw the ratios against the peers, as SVG")
    options = parser.parse_args()
    if options.requests < 2:
        parser.error("--requests is at least 2")
    return options


def build_programs(with_reader: bool) -> Path:
    folder = SOURCE / "build-bench"
    setup = ["configure", folder] if folder.exists() else ["setup", folder, SOURCE]
    setup.append(f"-Dreader={str(with_reader).lower()}")
    programs = PROGRAMS + (READER_PROGRAMS if with_reader else [])
    for command in ["meson", *setup], ["ninja", "-C", folder, *programs]:
        subprocess.run(command, check=True, stdout=sys.stderr)
    return folder


def compare_sizes(report: Report, small: int, large: int) -> None:
    def growth(table: str, column: str) -> dict[str, float]:
        before, after = report.find(table, column, small), report.find(table, column, large)
        return {row: after[row] / before[row] for row in before if row in after}

    report.events = large
    if starts := growth(reader.READER, "time"):
        # One start differs from the next by about this much.
        report.at_most(f"Reader's first notes : on {small:,}", starts[reader.FIRST_NOTES], 1.1)
    if large == 10 * small and (rates := growth(writing.IMPORT, writing.RATE)):
        report.at_least(f"Import rate : on {small:,}", rates[ROOST], 0.6)
    if large == 10 * small and (times := growth(reading.QUERIES, LIBRARY)):
        fewer, more = (report.find(reading.QUERIES, "results", size) for size in (small, large))
        same_page = [row for row in USUAL_QUERIES if fewer[row] == more[row]]
        worst = max(same_page, key=times.__getitem__)
        report.at_most(f"Queries : on {small:,}, worst ({worst})", times[worst], 2)


@contextmanager
def noting_failure(report: Report, step: str) -> Iterator[None]:
    """No failure of one step may cost the figures of the others."""
    try:
        yield
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        report.faults.append(f"{step}: {error}")
    except Exception as error:
        traceback.print_exc()
        report.faults.append(f"{step}: {error!r}")


def run_sections(options: Namespace, report: Report) -> None:
    for events in options.sizes:
        report.events = events
        with noting_failure(report, f"preparing {events:,} events"):
            bench = Bench(options, events, report)
            for name in (name for name in SECTIONS if name in options.sections):
                with noting_failure(report, f"{name}, {events:,} events"):
                    SECTIONS[name](bench)
                report.print_new_figures()

    for small, large in combinations(options.sizes, 2):
        with noting_failure(report, f"comparing {small:,} with {large:,} events"):
            compare_sizes(report, small, large)
    least = min(TARGETS_FROM_EVENTS, options.sizes[-1])
    report.targets = [target for target in report.targets if target.events >= least]


def main() -> int:
    options = parse_options()
    with_reader = "reader" in options.sections or "scroll" in options.sections
    options.build = options.build or build_programs(with_reader)
    model = Path("/proc/cpuinfo").read_text().partition("model name")[2].partition("\n")[0]
    print(f"# Roost on {len(os.sched_getaffinity(0))} cores{model.strip()}")

    report = Report()
    # /tmp is often held in memory, where a sync would cost nothing.
    with tempfile.TemporaryDirectory(prefix="roost-bench-", dir="/var/tmp") as scratch:
        options.work = options.work or Path(scratch)
        options.work.mkdir(parents=True, exist_ok=True)
        run_sections(options, report)

    report.print_targets()
    if options.json:
        options.json.write_text(json.dumps(report.to_json(), indent=1))
    if options.chart:
        options.chart.write_text(chart.draw(report, options.sizes[-1]))
    for fault in report.faults:
        print(f"tests/bench/run: {fault}", file=sys.stderr)
    return 1 if report.faults else 0
