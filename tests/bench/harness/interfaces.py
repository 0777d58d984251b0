"""Putting requests to each of Roost's interfaces, and to the peers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from .answers import Answer, Ask, answer_of_ids, answer_of_items, timer
from .bench import STRFRY, Bench
from .programs import Message, compact_json, time_process
from .shapes import PAGE, command

LIBRARY, SCAN, CLI, SOCKET, WEBSOCKET = INTERFACES = "library", "scan", "cli", "unix", "websocket"

# Of each shape, for what takes milliseconds whatever is asked.
FEWER_REQUESTS = {SCAN: 3, CLI: 20}
TIMED_ROUNDS = 3
CLI_VIEWS = {"notes": ["feed", "--author"], "hashtag": ["feed", "--hashtag"],
             "bookmarks": ["feed", "--bookmarks"]}

Requests = dict[str, list[Message]]  # by shape
Answers = dict[str, list[Answer]]  # likewise


def cli_can_ask(message: Message) -> bool:
    return message[0] != "ROOST" or (message[2] != "note" and "after" not in message[3])


def command_line(message: Message) -> list[str]:
    if message[0] != "ROOST":
        return [message[0].lower(), compact_json(message[2])]
    name, arguments = message[2:]
    # Into a pipe, the CLI would print every page.
    limit = [] if name in ("kv", "profile") else [f"--limit={PAGE}"]
    return [*CLI_VIEWS.get(name, [name]), *arguments.values(), *limit, "--json"]


def ask_cli(bench: Bench, message: Message) -> Answer:
    seconds, output = time_process(bench.roost(*command_line(message)))
    if message[0] == "COUNT":
        return Answer(seconds, int(output))
    items = list(map(json.loads, output.splitlines()))
    if message[0] == "REQ":
        return answer_of_ids(seconds, [event["id"] for event in items])
    return answer_of_items(seconds, items)


@contextmanager
def asker(bench: Bench, name: str) -> Iterator[Ask]:
    """Only the one that is being timed runs."""
    if name == CLI:
        yield lambda message: ask_cli(bench, message)
    elif name in (SOCKET, WEBSOCKET):
        with bench.daemon() as daemon, timer(
                [bench.timer, "remote", daemon.socket if name == SOCKET else str(daemon.port)]
        ) as ask:
            yield ask
    elif name == STRFRY:
        with bench.strfry_relay() as port, timer([bench.timer, "remote", str(port)]) as ask:
            yield ask
    else:
        with timer([bench.adapters[name], "query", bench.store(name)] if name in bench.adapters
                   else [bench.timer, name, bench.store()]) as ask:
            yield ask


def ask_round(ask: Ask, requests: Requests) -> Answers:
    """Each round starts without the keys that it uses, so that all should get the same values."""
    for namespace, key in {(message[3]["namespace"], message[3]["key"])
                           for messages in requests.values() for message in messages
                           if message[2] == "kv"}:
        ask(command("kv", op="del", namespace=namespace, key=key))
    return {shape: list(map(ask, messages)) for shape, messages in requests.items()}


def ask_all(bench: Bench, name: str, requests: Requests) -> Answers:
    """Each request's median over the timed rounds, which one disturbance cannot move."""
    requests = {shape: messages[:FEWER_REQUESTS.get(name)] for shape, messages in requests.items()
                if name != CLI or cli_can_ask(messages[0])}
    with asker(bench, name) as ask:
        first = ask_round(ask, requests)  # maps the pages in
        if name in FEWER_REQUESTS:
            return first
        rounds = [ask_round(ask, requests) for _ in range(TIMED_ROUNDS)]
    return {shape: [sorted(tries, key=lambda answer: answer.seconds)[TIMED_ROUNDS // 2]
                    for tries in zip(*(answers[shape] for answers in rounds))]
            for shape in requests}
