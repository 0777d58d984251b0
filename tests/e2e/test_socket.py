"""NIP-01, 9, 40, 45, 50, 62 and 67, which are the same on both sockets."""

import time

import pytest

from support import nostr
from support.clients import Refused
from support.nostr import Key

ALICE, BOB = Key("alice"), Key("bob")
MIB = 1 << 20


@pytest.fixture(params=["unix", "websocket"])
def connect(request, daemon):
    return daemon.connect if request.param == "unix" else daemon.websocket


def test_order_and_limits(connect):
    client = connect()
    tied = sorted((ALICE.event(1, str(n), created_at=100) for n in range(3)), key=nostr.order)
    old = [ALICE.event(1, "old", created_at=n) for n in range(1, 6)]
    likes = [BOB.event(7, "+", created_at=200 + n) for n in (3, 2, 1, 0)]
    client.publish(*reversed(tied), *old, *likes)

    assert client.query({"kinds": [1], "limit": 2}) == tied[:2]
    assert client.query({"kinds": [1, 7], "limit": 1}) == likes[:1]
    assert client.query({"kinds": [1], "limit": 1}, {"kinds": [7], "limit": 3}) == [
        *likes[:3], tied[0]]
    assert client.query({"kinds": [7]}, {"authors": [BOB.pubkey]}) == likes
    assert client.query({"authors": []}) == []
    assert client.count({"kinds": [7]}, {"authors": [BOB.pubkey]}, {"until": 2}) == 6


def test_eose_says_finish_only_when_nothing_was_held_back(connect):
    client = connect()
    client.publish(ALICE.event(1, "a"), ALICE.event(1, "b"))

    def eose(*filters):
        client.send("REQ", "s", *filters)
        while (message := client.receive())[0] != "EOSE":
            pass
        return message

    assert eose({}) == eose({"limit": 3}) == ["EOSE", "s", ["finish"]]
    assert eose({"limit": 1}) == eose({"kinds": [7]}, {"limit": 0}) == ["EOSE", "s"]


def test_inclusive_times_through_every_index_stored_and_live(connect):
    note = ALICE.event(1, "bookkeeping", [["t", "x"], ["E", BOB.pubkey]], created_at=100)
    conditions = [{}, {"ids": [note["id"]]}, {"kinds": [1]}, {"authors": [ALICE.pubkey]},
                  {"authors": [ALICE.pubkey], "kinds": [1]}, {"#t": ["x"]}, {"#E": [BOB.pubkey]},
                  {"search": "KEEP"}]
    misses = [{"since": 102}, {"until": 99}, {"#e": [BOB.pubkey]}, {"authors": []}, {"#t": ["X"]}]
    filters = [{**condition, "since": 100, "until": 100} for condition in conditions]
    listener, writer = connect(), connect()
    for number, filter_ in enumerate(filters + misses):
        assert listener.subscribe(str(number), filter_) == []
    assert listener.subscribe("end", {"kinds": [9]}) == []

    end = BOB.event(9, created_at=101)
    writer.publish(note, end)
    live = [listener.receive() for _ in filters]
    assert sorted(live) == [["EVENT", str(number), note] for number in range(len(filters))]
    assert listener.receive() == ["EVENT", "end", end]
    assert [writer.query(filter_) for filter_ in filters] == [[note]] * len(filters)


def test_limit_zero_stays_live_and_close_ends_it(connect):
    listener, writer = connect(), connect()
    writer.publish(ALICE.event(1, "before"))
    assert listener.subscribe("s", {"limit": 0}, {"kinds": [1], "limit": 0}) == []

    first, second = ALICE.event(1, "first"), ALICE.event(1, "second")
    writer.publish(first)
    assert listener.receive() == ["EVENT", "s", first]

    listener.send("CLOSE", "s")
    assert listener.subscribe("t", {"limit": 0}) == []
    writer.publish(second)
    assert listener.receive() == ["EVENT", "t", second]
    assert listener.count({}) == 3


def test_ephemeral_events_are_passed_on_and_not_stored(connect):
    listener, writer = connect(), connect()
    listener.subscribe("s", {"kinds": [20001, 22242]})
    assert not writer.offer(ALICE.event(22242))[0]
    assert not writer.offer(nostr.forge(ALICE.event(20001)))[0]
    typing = ALICE.event(20001, "typing")
    assert writer.offer(typing) == (True, "")
    assert listener.receive() == ["EVENT", "s", typing]
    assert listener.count({}) == 0


def test_each_outcome_has_its_ok(connect):
    client, now = connect(), int(time.time())
    note, doomed = ALICE.event(1, "a&b<c>/ñ🍕\0\x1b"), ALICE.event(1, "doomed")
    vanished = BOB.event(1, created_at=5)

    def verdict(event):
        accepted, reason = client.offer(event)
        return accepted, reason.partition(":")[0]

    assert verdict({**note, "content": "forged"}) == (False, "invalid")
    assert verdict({**note, "sig": doomed["sig"]}) == (False, "invalid")
    assert verdict(note) == (True, "")
    assert verdict(note) == (True, "duplicate")
    assert verdict({**note, "tags": [1]}) == (False, "invalid")
    assert verdict(ALICE.event(1, created_at=2461449600)) == (False, "invalid")
    assert verdict(ALICE.event(1, tags=[["expiration", str(now - 1)]])) == (False, "invalid")
    assert verdict(ALICE.event(0, "{}", created_at=20)) == (True, "")
    assert verdict(ALICE.event(0, "{}", created_at=10)) == (False, "duplicate")
    client.publish(doomed, vanished, ALICE.event(5, tags=[["e", doomed["id"]]]),
                   BOB.event(62, tags=[["relay", "ALL_RELAYS"]]))
    assert verdict(doomed) == verdict(vanished) == (False, "blocked")
    assert client.query({"kinds": [1]}) == [note]


def test_bad_messages_are_named_and_the_connection_lives(connect):
    client = connect()
    for filter_, field in [({"since": 100.5}, "since"), ({"kinds": "1"}, "kinds"),
                           ({"colour": 1}, "colour"), ({"kinds": list(range(20001))}, "20")]:
        with pytest.raises(Refused, match=f"^(invalid|unsupported): .*{field}"):
            client.query(filter_)
    with pytest.raises(Refused, match="64"):
        client.query(*[{}] * 65)

    for text in [b"hello", b"{}", b"[]", b'["WHAT"]', b'["REQ"]', b'["EVENT",1]', b'["\xff"]']:
        client.send_text(text)
        assert client.receive()[0] == "NOTICE"
    assert client.count({}) == 0


def test_a_refused_req_ends_the_one_that_had_its_id(connect):
    client = connect()
    client.subscribe("s", {})
    with pytest.raises(Refused):
        client.subscribe("s", {"since": "x"})
    assert client.offer(ALICE.event())[0]
    assert client.count({}) == 1


def test_stated_sizes(connect):
    client = connect()
    sizes = [0, 65535 - 400, 65535, MIB - 400]
    big = [ALICE.event(1, "x" * size, created_at=100 - n) for n, size in enumerate(sizes)]
    client.publish(*big)
    assert client.query({}) == big

    accepted, reason = client.offer(ALICE.event(1, "x" * MIB))
    assert not accepted and "MiB" in reason

    request = b'["COUNT","c",{}]'
    client.send_text(request.ljust(4 * MIB))
    assert client.receive() == ["COUNT", "c", {"count": 4}]
    for size in (4 * MIB + 1, 9 * MIB):
        client.send_text(request.ljust(size))
        assert client.receive() == [
            "NOTICE", "invalid: the message is longer than the limit of 4 MiB"]
    assert client.count({}) == 4


def test_subscription_limit(connect):
    client = connect()
    for number in range(256):
        client.subscribe(str(number), {"until": number})
    client.subscribe("255", {"kinds": [1]})
    with pytest.raises(Refused, match="256 subscriptions"):
        client.subscribe("one more", {})
    client.send("CLOSE", "7")
    assert client.subscribe("one more", {}) == []
