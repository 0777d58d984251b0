"""A generated workload, and what requests need to know of it."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SAMPLE_SIZE = 4000


@dataclass(frozen=True)
class Corpus:
    """Each list of people or words has its commonest first."""

    path: Path
    events: int
    sample: list[dict[str, Any]]
    account: str
    follows: list[str]
    words: list[str]
    cjk_words: list[str]
    hashtags: list[str]

    def tag_values(self, name: str) -> list[str]:
        """From the sampled notes, so that a value comes as often as notes use it."""
        return [tag[1] for event in self.sample if event["kind"] == 1
                for tag in event["tags"] if tag[0] == name]


def sample_events(path: Path, seed: int) -> list[dict[str, Any]]:
    dice = random.Random(seed)
    size = path.stat().st_size
    lines = {}
    with path.open("rb") as file:
        for _ in range(SAMPLE_SIZE):
            file.seek(dice.randrange(size))
            file.readline()
            lines[file.tell()] = file.readline()
    return [json.loads(line) for line in lines.values() if line]
