"""A generated workload, and what requests need to know of it."""

import json
import random
from argparse import ArgumentParser
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

SAMPLE_SIZE = 4000

Event = dict[str, Any]


@dataclass(frozen=True)
class Extremes:
    """The options of roost-workload that requests and checks depend on. Each is off at 0."""

    bad_signature_every: int
    huge_author: int
    huge_thread: int
    same_second: int


@dataclass(frozen=True)
class Corpus:
    """Each list of people or words has its commonest first."""

    path: Path
    events: int
    sample: list[Event]
    extremes: Extremes
    account: str
    follows: list[str]
    words: list[str]
    cjk_words: list[str]
    hashtags: list[str]

    @property
    def forgeries(self) -> int:
        every = self.extremes.bad_signature_every
        return self.events // every if every else 0

    def tag_values(self, name: str) -> list[str]:
        """From the sampled notes, so that a value comes as often as notes use it."""
        return [tag[1] for event in self.sample if event["kind"] == 1
                for tag in event["tags"] if tag[0] == name]


def read_extremes(arguments: list[str]) -> Extremes:
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    for field in fields(Extremes):
        parser.add_argument(f"--{field.name.replace('_', '-')}", type=int, default=0)
    return Extremes(**vars(parser.parse_known_args(arguments)[0]))


def sample_events(path: Path, seed: int) -> list[Event]:
    dice = random.Random(seed)
    size = path.stat().st_size
    lines = {}
    with path.open("rb") as file:
        for _ in range(SAMPLE_SIZE):
            file.seek(dice.randrange(size))
            file.readline()
            lines[file.tell()] = file.readline()
    return [json.loads(line) for line in lines.values() if line]
