"""What a request took and what it gave, in a form that can be compared between interfaces."""

import json
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from .programs import Command, Failure, Message, compact_json, running


@dataclass(frozen=True)
class Answer:
    seconds: float
    count: int
    digest: int = 0
    order: int = 0  # adapters do not tell it

    def has_same_events(self, other: "Answer") -> bool:
        return (self.count, self.digest) == (other.count, other.digest)

    def agrees_with(self, other: "Answer") -> bool:
        return self.has_same_events(other) and self.order == other.order


Ask = Callable[[Message], Answer]


def answer_of_ids(seconds: float, ids: Sequence[str]) -> Answer:
    """The digests are those of timer/answer.h."""
    starts, order = [int(each[:16], 16) for each in ids], 0
    for start in starts:
        order = (order * 31 + start) % 2**64
    return Answer(seconds, len(ids), sum(starts) % 2**64, order)


def answer_of_items(seconds: float, items: Sequence[object]) -> Answer:
    """For the result of a command, all of which counts: ids, order, counts and values."""
    return Answer(seconds, len(items), hash(json.dumps(items, sort_keys=True)))


@contextmanager
def timer(command: Command) -> Iterator[Ask]:
    """Runs a program that speaks the timers' protocol, and yields a function that asks it."""
    with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(message: Message) -> Answer:
            print(compact_json(message), file=process.stdin, flush=True)
            fields = process.stdout.readline().split(maxsplit=3)
            if len(fields) < 3:
                raise Failure(f"{command[0]} did not answer {compact_json(message)[:200]}")
            seconds = int(fields[0]) / 1e9
            if message[0] != "ROOST":
                return Answer(seconds, *map(int, fields[1:]))
            result = json.loads(fields[3])
            return answer_of_items(seconds, result.get("items", [result]))

        yield ask
