"""Checking what the stores hold, since a rate means nothing if events were lost."""

import json
import subprocess
from pathlib import Path

from .bench import Bench
from .corpus import Event
from .interfaces import asker
from .programs import Failure, compact_json, output_of
from .shapes import PAGE, request

# The events that sections publish are of none of these.
WORKLOAD_KINDS = '{"kinds":[0,1,3,5,6,7,1111,9735,10002,30023]}'
# Of the genuine events. The others, up to 6%, are superseded or deleted.
LEAST_VISIBLE = 0.9
# Of the sampled events that Roost holds. A peer may keep another of two versions of one second.
LEAST_IN_PEER = 0.99


def count_events(bench: Bench, folder: Path, matching: str = "{}") -> int:
    return int(output_of(bench.roost("count", matching, folder=folder)))


def held_sample(bench: Bench) -> list[Event]:
    wanted = compact_json({"ids": [event["id"] for event in bench.corpus.sample]})
    held = subprocess.run(bench.roost("req", "-"), input=wanted.encode(), check=True,
                          stdout=subprocess.PIPE).stdout
    return list(map(json.loads, held.splitlines()))


def expect_workload(bench: Bench) -> None:
    found = count_events(bench, bench.store())
    if found < LEAST_VISIBLE * (bench.corpus.events - bench.corpus.forgeries):
        raise Failure(f"importing left only {found} events")


def expect_same_events(bench: Bench, folder: Path, cause: str) -> None:
    found, expected = (count_events(bench, each, WORKLOAD_KINDS)
                       for each in (folder, bench.store()))
    if found != expected:
        raise Failure(f"{cause} left {found} events, not {expected}")


def is_complete(bench: Bench, peer: str) -> bool:
    """A peer that has lost events is a fault, which is reported once."""
    if peer not in bench.is_complete:
        ids = [event["id"] for event in held_sample(bench)]
        with asker(bench, peer) as ask:
            found = sum(ask(request(ids=ids[at:at + PAGE], limit=PAGE)).count
                        for at in range(0, len(ids), PAGE))
        bench.is_complete[peer] = found >= LEAST_IN_PEER * len(ids)
        if not bench.is_complete[peer]:
            bench.report.faults.append(f"{peer} holds {found} of {len(ids)} sampled events that "
                                       "Roost holds, and gets no ratio")
    return bench.is_complete[peer]


def complete_peers(bench: Bench) -> list[str]:
    return [peer for peer in bench.peers if is_complete(bench, peer)]
