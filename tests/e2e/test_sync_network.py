"""From an npub to the whole feed, in a network of dead and badly behaved relays on loopback."""

import contextlib
import json
import random
import re
import time

from support.nostr import Key
from support.programs import wait_until
from support.relay import Relay

AUTHORS, DEAD, DAY = 500, 13, 86400
HABITS = [
    {"no_eose": True},
    {"drop_after": 25, "drops": 1},
    {"rate_limit": (6, 1), "error_prefix": True},
    {"connect_limit": (1, 2), "drop_after": 40},
    {"clamp": 500}, {"clamp": 500, "hints": True}, {"clamp": 50}, {"oldest_first": True},
    {"max_subscriptions": 10}, {"max_subscriptions": 32}, {"max_subscriptions": 2},
    {"max_message": 128 << 10}, {"auth": True, "error_prefix": True}, {"ignore_repeats": True},
    {"stall_seconds": 2}, {"refuse_tags": ("#E",)}, {"ignore_until": True, "clamp": 60},
    {"flood": True}, {"forged": True}, {"forged": True, "clamp": 40}, {"malformed": True},
    {"unrequested": True}, {"oversized": True}, {}, {}, {}, {},
]


def build_network(stack, now):
    """Returns the account, the indexer, and the live relays. Most notes are on only one relay."""
    chance = random.Random(5)
    live = [stack.enter_context(Relay(negentropy_notice=True, **habits)) for habits in HABITS]
    dead = [Relay() for _ in range(DEAD)]
    indexer = stack.enter_context(Relay(clamp=500))
    for relay in dead:
        relay.stop()
    relays = live + dead
    assert len(relays) == 40

    authors = [Key(f"author {n}") for n in range(AUTHORS)]
    account = Key("account")
    lists = [account.event(3, tags=[["p", author.pubkey] for author in authors])]
    held = {relay: [] for relay in relays}
    for rank, author in enumerate(authors):
        declared = chance.sample(relays, 4)
        if rank == 0:
            declared = live[4:6]
        lists.append(author.event(10002, tags=[["r", relay.url] for relay in declared]))
        for n in range(900 if rank == 0 else 8):
            note = author.event(1, f"{n}", created_at=now - 3 * DAY - chance.randrange(2000) * 1000)
            for relay in chance.sample(declared, chance.choice([1, 1, 2])):
                held[relay].append(note)

    indexer.publish(*lists)
    for relay in live:
        relay.publish(*held[relay])
    return account, indexer, live


def peak_memory(daemon):
    with open(f"/proc/{daemon.process.pid}/status") as status:
        return int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]) << 10


def is_sanitized(daemon):
    with open(f"/proc/{daemon.process.pid}/maps") as maps:
        return re.search("lib[at]san", maps.read())


def test_every_note_that_a_live_declared_relay_has_arrives(programs):
    with contextlib.ExitStack() as stack:
        account, indexer, live = build_network(stack, int(time.time()))
        programs.configure(f"[roost]\nlookup-relay={indexer.url}\nfallback-relay={indexer.url}\n")
        daemon = programs.roostd("--account", account.npub, "--allow-private-hosts", online=True)
        client = daemon.connect()
        expected = {event["id"]: event for relay in live for event in relay.events}

        wait_until(lambda: client.count({"kinds": [1]}) >= len(expected), "every note", 120)
        assert is_sanitized(daemon) or peak_memory(daemon) < 100 << 20
        daemon.stop()

        stored = map(json.loads, programs.roost("export").stdout.splitlines())
        assert {e["id"]: e for e in stored} == expected | {e["id"]: e for e in indexer.events}


def test_bad_relays_do_not_hold_up_a_good_one(programs):
    alice, now = Key("alice"), int(time.time())
    notes = [alice.event(1, f"{n}", created_at=now - DAY - n) for n in range(1500)]
    others = [alice.event(7, f"{n}", created_at=now - DAY - n) for n in range(200)]
    with contextlib.ExitStack() as stack:
        good = stack.enter_context(Relay(notes, clamp=100))
        bad = [
            stack.enter_context(Relay(others, max_subscriptions=0)),
            stack.enter_context(Relay(others, rate_limit=(0, 60))),
            stack.enter_context(Relay(others, drop_after=0, drops=99)),
            stack.enter_context(Relay(others, no_eose=True, flood=True)),
        ]
        flags = [flag for relay in bad + [good] for flag in ("--relay", relay.url)]
        daemon = programs.roostd("--no-discovery", "--follow", alice.pubkey, *flags)

        def states():
            return {entry["url"]: entry["state"] for entry in daemon.status()["relays"]}

        wait_until(lambda: states()[good.url] == "live", "the good relay to be read")
        assert all(states()[relay.url] != "live" for relay in bad[:3])
        wait_until(lambda: daemon.connect().count({"kinds": [1]}) == len(notes))
