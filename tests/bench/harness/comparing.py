"""Tables of the same requests through several interfaces and peers."""

from collections.abc import Sequence
from statistics import median

from .answers import Answer
from .bench import STRFRY, Bench
from .interfaces import INTERFACES, LIBRARY, SOCKET, WEBSOCKET, Answers, Requests, ask_all

# Peers break ties in their own ways, and some keep what is deleted or superseded.
FEWEST_COMPARABLE, MOST_COMPARABLE = 0.9, 2
SLOWEST = "library, slowest"


def rivals(peer: str) -> list[str]:
    """The interfaces that a peer is compared with."""
    return [SOCKET, WEBSOCKET] if peer == STRFRY else [LIBRARY]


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
            for interface in rivals(name):
                times = bench.report.find(table, interface)
                if shape in times:
                    bench.report.add(f"{table}: times faster", shape, f"{interface} : {name}",
                                     median(answer.seconds for answer in theirs) / times[shape],
                                     "x")


def time_library(bench: Bench, table: str, requests: Requests) -> Answers:
    ours = ask_all(bench, LIBRARY, requests)
    for shape, each in ours.items():
        bench.report.add(table, shape, "results", median(one.count for one in each), "")
        bench.report.add(table, shape, LIBRARY, median(one.seconds for one in each))
        bench.report.add(table, shape, SLOWEST, max(one.seconds for one in each))
    return ours


def time_others(bench: Bench, table: str, requests: Requests, ours: Answers,
                names: Sequence[str]) -> None:
    """Leaves out the interfaces that were not asked for. Peers must come last."""
    for name in names:
        if name in bench.options.interfaces or name in bench.peers:
            answers = ask_all(bench, name, requests)
            for shape, each in answers.items():
                bench.report.add(table, shape, name, median(one.seconds for one in each))
            compare(bench, table, name, answers, ours)
