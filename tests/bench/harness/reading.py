"""The sections that put the same requests through every interface and every peer."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from statistics import geometric_mean, median

from . import shapes
from .bench import STRFRY, Bench
from .comparing import SLOWEST, rivals, time_library, time_others
from .corpus import Corpus
from .holdings import complete_peers, held_sample
from .interfaces import CLI, LIBRARY, SCAN, SOCKET, WEBSOCKET, Requests
from .programs import Failure, time_process

QUERIES = "Queries"
FOR_FILTERS = SCAN, CLI, SOCKET, WEBSOCKET
MAX_SLOW_REQUESTS = 20
BOOKMARKS = 200

MakeShapes = Callable[[Corpus, Random], shapes.Shapes]


def make_requests(bench: Bench, make: MakeShapes) -> Requests:
    usual = bench.options.requests
    slow = min(usual, MAX_SLOW_REQUESTS)
    return {shape: [make_one() for _ in range(slow if shape in shapes.SLOW_SHAPES else usual)]
            for shape, make_one in make(bench.corpus, Random(bench.options.seed)).items()}


def time_shapes(bench: Bench, table: str, make: MakeShapes, others: Sequence[str]) -> None:
    requests = make_requests(bench, make)
    time_others(bench, table, requests, time_library(bench, table, requests), others)


def judge_queries(bench: Bench, interface: str, peer: str) -> None:
    """A verdict on some of the shapes would pass for one on all."""
    name = f"Queries, {interface} : {peer}"
    found = bench.report.find(f"{QUERIES}: times faster", f"{interface} : {peer}")
    if missing := [shape for shape in shapes.USUAL_QUERIES if shape not in found]:
        bench.report.faults.append(f"{name} has no verdict, as the results are not comparable "
                                   f"for: {'; '.join(missing)}")
        return
    ratios = {shape: found[shape] for shape in shapes.USUAL_QUERIES}
    worst = min(ratios, key=ratios.__getitem__)
    bench.report.at_least(f"{name}, worst ({worst})", ratios[worst], 2)
    bench.report.at_least(f"{name}, geometric mean of {len(ratios)} shapes",
                          geometric_mean(ratios.values()), 3 if peer == STRFRY else 10)


def queries(bench: Bench) -> None:
    peers = complete_peers(bench)
    time_shapes(bench, QUERIES, shapes.queries, [*FOR_FILTERS, *peers])
    for peer in peers:
        for interface in rivals(peer):
            if bench.report.find(QUERIES, interface):
                judge_queries(bench, interface, peer)


def counts(bench: Bench) -> None:
    peers = [peer for peer in complete_peers(bench) if peer == STRFRY]
    time_shapes(bench, "COUNT", shapes.counts, [*FOR_FILTERS, *peers])


def time_ripgrep(bench: Bench) -> list[float]:
    """The first run brings the file into the page cache, and does not count."""
    ripgrep = shutil.which("rg")
    if ripgrep is None:
        raise Failure("the search section needs ripgrep (rg)")
    return [time_process([ripgrep, "-icF", word, bench.corpus.path], good=[0, 1])[0]
            for word in bench.corpus.words[-6:]][1:]


def search(bench: Bench) -> None:
    table, requests = "Search, first 50 hits", make_requests(bench, shapes.searches)
    bench.store()  # so that no import comes between rg and the searches
    before = time_ripgrep(bench)
    ours = time_library(bench, table, requests)
    baseline = median(before + time_ripgrep(bench))
    peers = [peer for peer in complete_peers(bench) if peer != STRFRY]
    time_others(bench, table, requests, ours, [*FOR_FILTERS, *peers])

    for shape, seconds in bench.report.find(table, LIBRARY).items():
        bench.report.add(table, shape, "rg -ic", baseline)
        if shape in shapes.RARE_SEARCHES + shapes.COMMON_SEARCHES:
            bench.report.at_least(f"Search : rg, {shape}", baseline / seconds,
                                  100 if shape in shapes.RARE_SEARCHES else 50)
    slowest = bench.report.find(table, SLOWEST)
    worst = max(slowest, key=slowest.__getitem__)
    bench.report.at_least(f"Search : rg, the slowest ({worst})", baseline / slowest[worst], 4)


def views(bench: Bench) -> None:
    """Some of the sample is deleted or expired, and has no thread to show."""
    notes = [event for event in held_sample(bench) if event["kind"] == 1]
    corpus = replace(bench.corpus, sample=notes)
    marked = shapes.some(Random(bench.options.seed), [note["id"] for note in notes], BOOKMARKS)
    time_process(bench.roost("bookmark", *marked))
    time_shapes(bench, "Views", lambda _, dice: shapes.views(corpus, dice), [CLI, SOCKET])
    time_process(bench.roost("bookmark", "--remove", *marked))


def key_values(bench: Bench) -> None:
    time_shapes(bench, "User state", shapes.key_values, [CLI, SOCKET])
