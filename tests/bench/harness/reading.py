"""The sections that put the same requests through every interface and every peer."""

import json
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from statistics import geometric_mean, median

from . import shapes
from .answers import Answer
from .bench import STRFRY, Bench
from .corpus import Corpus
from .interfaces import CLI, INTERFACES, LIBRARY, SCAN, SOCKET, WEBSOCKET, Answers, ask_all
from .programs import Failure, compact_json, time_process

QUERIES = "Queries"

# Peers break ties in their own ways, and some keep what is deleted or superseded.
FEWEST_COMPARABLE, MOST_COMPARABLE = 0.9, 2


def compare(bench: Bench, table: str, name: str, answers: Answers, ours: Answers) -> None:
    """Roost must agree with itself. A peer that finds other events gets no ratio."""
    for shape, theirs in answers.items():
        if name in INTERFACES:
            if not all(map(Answer.agrees_with, theirs, ours[shape])):
                bench.report.faults.append(f"{table}, {shape}: {name} gave other results")
            continue
        same = sum(map(Answer.has_same_events, theirs, ours[shape]))
        found, expected = (sum(answer.count for answer in side) for side in (theirs, ours[shape]))
        bench.report.add(f"{table}: results beside Roost's", shape, f"{name}, % the same",
                         100 * same / len(theirs), "")
        bench.report.add(f"{table}: results beside Roost's", shape, f"{name}, % as many",
                         round(100 * found / max(expected, 1)), "")
        if FEWEST_COMPARABLE * expected <= found <= MOST_COMPARABLE * expected:
            for interface in (SOCKET, WEBSOCKET) if name == STRFRY else (LIBRARY,):
                times = bench.report.find(table, interface)
                if shape in times:
                    bench.report.add(f"{table}: times faster", shape, f"{interface} : {name}",
                                     median(answer.seconds for answer in theirs) / times[shape],
                                     "x")


def time_shapes(bench: Bench, table: str, make: Callable[[Corpus, Random], shapes.Shapes],
                interfaces: Sequence[str], peers: Sequence[str] = ()) -> Answers:
    """Adds the median times to `table`, and returns the library's answers."""
    requests = {shape: [make_one() for _ in range(bench.options.requests)]
                for shape, make_one in make(bench.corpus, Random(bench.options.seed)).items()}
    ours = ask_all(bench, LIBRARY, requests)
    for name in [LIBRARY, *(name for name in interfaces if name in bench.options.interfaces),
                 *peers]:
        answers = ours if name == LIBRARY else ask_all(bench, name, requests)
        for shape, each in answers.items():
            if name == LIBRARY:
                bench.report.add(table, shape, "results", median(one.count for one in each), "")
            bench.report.add(table, shape, name, median(one.seconds for one in each))
        compare(bench, table, name, answers, ours)
    return ours


def queries(bench: Bench) -> None:
    time_shapes(bench, QUERIES, shapes.queries, [SCAN, CLI, SOCKET, WEBSOCKET], bench.peers)
    goals = [(LIBRARY, name, 10) for name in bench.adapters]
    for interface, peer, mean in goals + [(SOCKET, STRFRY, 3), (WEBSOCKET, STRFRY, 3)]:
        ratios = bench.report.find(f"{QUERIES}: times faster", f"{interface} : {peer}")
        if ratios:
            worst = min(ratios, key=ratios.__getitem__)
            name = f"Queries, {interface} : {peer}"
            bench.report.at_least(f"{name}, worst ({worst})", ratios[worst], 2)
            bench.report.at_least(f"{name}, geometric mean of {len(ratios)} shapes",
                                  geometric_mean(ratios.values()), mean)


def counts(bench: Bench) -> None:
    time_shapes(bench, "COUNT", shapes.counts, [SCAN, CLI, SOCKET, WEBSOCKET],
                [peer for peer in bench.peers if peer == STRFRY])


def search(bench: Bench) -> None:
    ripgrep = shutil.which("rg")
    if ripgrep is None:
        raise Failure("the search section needs ripgrep (rg)")
    table = "Search, first 50 hits"
    answers = time_shapes(bench, table, shapes.searches, [SCAN, CLI, SOCKET, WEBSOCKET],
                          [*bench.adapters])
    baseline = median(time_process([ripgrep, "-icF", word, bench.corpus.path], good=[0, 1])[0]
                      for word in bench.corpus.words[-5:])

    slowest = {shape: max(one.seconds for one in each) for shape, each in answers.items()}
    for shape, seconds in bench.report.find(table, LIBRARY).items():
        bench.report.add(table, shape, "library, slowest", slowest[shape])
        bench.report.add(table, shape, "rg -ic", baseline)
        if shape in shapes.RARE_SEARCHES + shapes.COMMON_SEARCHES:
            bench.report.at_least(f"Search : rg, {shape}", baseline / seconds,
                                  100 if shape in shapes.RARE_SEARCHES else 50)
    worst = max(slowest, key=slowest.__getitem__)
    bench.report.at_least(f"Search : rg, the slowest ({worst})", baseline / slowest[worst], 4)


def views(bench: Bench) -> None:
    """Some of the sample is deleted or expired, and has no thread to show."""
    wanted = compact_json({"ids": [event["id"] for event in bench.corpus.sample], "kinds": [1]})
    held = subprocess.run(bench.roost("req", "-"), input=wanted.encode(), check=True,
                          stdout=subprocess.PIPE).stdout.splitlines()
    corpus = replace(bench.corpus, sample=list(map(json.loads, held)))
    time_shapes(bench, "Views", lambda _, dice: shapes.views(corpus, dice), [CLI, SOCKET])


def key_values(bench: Bench) -> None:
    time_shapes(bench, "User state", shapes.key_values, [CLI, SOCKET])
