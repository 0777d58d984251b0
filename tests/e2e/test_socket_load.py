"""Long results, slow clients and many clients. Nothing here is timed; the benchmark does that."""

import collections
import concurrent.futures
import pathlib
import socket

import pytest

from support import nostr
from support.nostr import Key
from support.programs import LONG, wait_until

ALICE = Key("alice")


@pytest.fixture(params=["unix", "websocket"])
def transport(request):
    return {"unix": "connect", "websocket": "websocket"}[request.param]


def bulky(count, start, size=40_000):
    """Enough of these outgrow every buffer between the daemon and a client."""
    return [ALICE.event(1, "x" * size, created_at=start + n) for n in range(count)]


def slow_client(daemon, transport):
    client = getattr(daemon, transport)()
    client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 128 << 10)
    return client


def test_a_new_req_stops_the_scan_that_had_its_id(daemon, transport):
    like = ALICE.event(7, "+")
    daemon.connect().publish(*bulky(200, 1), like)
    client = slow_client(daemon, transport)
    client.send("REQ", "s", {"kinds": [1]})
    client.send("REQ", "s", {"kinds": [7]})

    *notes, last = client.until_eose("s")
    assert last == like
    assert len(notes) < 200
    assert client.count({"kinds": [7]}) == 1


def test_nothing_is_lost_or_doubled_around_a_client_that_pauses(daemon, transport):
    writer = daemon.connect()
    stored, during, after = bulky(200, 1000), bulky(20, 1) + bulky(20, 2000), bulky(200, 3000)
    writer.publish(*stored)

    client = slow_client(daemon, transport)
    client.send("REQ", "s", {})
    assert client.receive() == ["EVENT", "s", stored[-1]]
    writer.publish(*during)
    assert writer.count({}) == 240
    assert client.until_eose("s") == stored[-2::-1]
    assert [client.receive()[2] for _ in during] == during

    writer.publish(*after)
    assert [client.receive()[2] for _ in after] == after
    assert client.count({}) == 440


def anonymous_bytes(daemon):
    with open(f"/proc/{daemon.process.pid}/status") as status:
        return next(int(line.split()[1]) << 10 for line in status if line.startswith("RssAnon"))


def test_a_stalled_client_costs_little_and_is_closed(programs, transport):
    programs.configure("stall-timeout = 1\n")
    daemon = programs.roostd("--listen", 0, env={"ASAN_OPTIONS": "quarantine_size_mb=0"})
    daemon.connect().publish(*bulky(100, 1))
    before = anonymous_bytes(daemon)

    stalled = slow_client(daemon, transport)
    for number in range(100):  # 400 MB in all
        stalled.send("REQ", str(number), {})
    assert stalled.receive()[0] == "EVENT"
    assert daemon.connect().count({}) == 100
    assert anonymous_bytes(daemon) - before < 32 << 20

    wait_until(lambda: "stopped reading" in daemon.log, "the client to be closed")
    wait_until(lambda: daemon.status()["clients"]["subscriptions"] == 0)


def test_a_flood_of_writes_is_answered_in_full_and_in_order(daemon, transport):
    events = [ALICE.event(1, str(n) * 100) for n in range(3000)]
    client = getattr(daemon, transport)()
    with concurrent.futures.ThreadPoolExecutor() as pool:
        sending = pool.submit(lambda: [client.send("EVENT", event) for event in events])
        answers = [client.receive() for _ in events]
        sending.result()
    assert answers == [["OK", event["id"], True, ""] for event in events]


def page_faults(daemon):
    """Of the loop's thread, and of all threads."""
    folder = pathlib.Path(f"/proc/{daemon.process.pid}")
    return [int(path.read_text().split()[9])
            for path in (folder / "task" / folder.name / "stat", folder / "stat")]


def test_a_long_message_keeps_its_place_and_holds_up_nobody_else(daemon, transport):
    client, other = getattr(daemon, transport)(), daemon.connect()
    client.send_text(b'["COUNT","long",{}]'.ljust(100_000))
    client.send("COUNT", "short", {})
    assert [client.receive()[1] for _ in range(2)] == ["long", "short"]

    # The thread that builds its tree of 50 MB takes most of the faults.
    before = page_faults(daemon)
    client.send_text(b'["REQ","s",' + b"{}," * 250_000 + b"0]")
    assert client.receive()[0] == "CLOSED"
    on_loop, in_all = (now - then for now, then in zip(page_faults(daemon), before))
    assert on_loop < in_all / 2

    client.send_text(b'["REQ","s",' + b"{}," * 100_000 + b"0]")
    client.close()
    wait_until(lambda: sum(other.call("status")["clients"].values()) == 1)


def test_many_subscriptions_get_each_event_exactly_once(daemon):
    connections, count = (500, 5000) if LONG else (60, 300)
    authors = [Key(f"author {n}") for n in range(100)]
    events = [authors[n % 100].event(1, str(n), [["t", str(n % 97)]]) for n in range(count)]

    def filters(client, number):
        return [{"authors": [authors[(client + number) % 100].pubkey]},
                {"#t": [str((client * number) % 97)], "kinds": [1]}]

    # The events come while the subscriptions are being opened, so each one's seam falls elsewhere.
    writer = daemon.connect()
    clients = [daemon.websocket() for _ in range(connections)]
    share = count // connections
    for index, client in enumerate(clients):
        for event in events[index * share:][:share]:
            writer.send("EVENT", event)
        for number in range(20):
            client.send("REQ", str(number), *filters(index, number))
    assert all(writer.receive()[2] for _ in events)

    by_author, by_tag = collections.defaultdict(set), collections.defaultdict(set)
    for event in events:
        by_author[event["pubkey"]].add(event["id"])
        by_tag[event["tags"][0][1]].add(event["id"])

    for index, client in enumerate(clients):
        expected = collections.Counter()
        for number in range(20):
            first, second = filters(index, number)
            ids = by_author[first["authors"][0]] | by_tag[second["#t"][0]]
            expected.update((str(number), id_) for id_ in ids | {"EOSE"})
        messages = [client.receive() for _ in range(sum(expected.values()))]
        assert expected == collections.Counter(
            (message[1], message[2]["id"] if message[0] == "EVENT" else message[0])
            for message in messages)
        assert client.count({"kinds": [2]}) == 0


def test_the_unix_socket_answers_a_client_that_has_closed_its_sending_side(daemon):
    events = bulky(50, 1)
    daemon.connect().publish(*events)
    note = ALICE.event(7)

    client = daemon.connect()
    client.socket.sendall(b'\r\n["REQ","s",{"kinds":[1]}]\r\n["ROOST","r","feed",{"limit":1}]\n'
                          + nostr.dumps(["EVENT", note]).encode())
    client.socket.shutdown(socket.SHUT_WR)
    messages = list(iter(client.receive, None))
    assert [message[2] for message in messages if message[0] == "EVENT"] == events[::-1]
    assert sorted(m[0] for m in messages if m[0] != "EVENT") == ["EOSE", "OK", "ROOST"]


def test_what_a_client_sent_before_it_left_is_stored(daemon):
    client = daemon.connect()
    for n in range(499):
        client.send("EVENT", ALICE.event(1, str(n)))
    client.send("EVENT", *bulky(1, 1, size=100_000))
    client.close()
    watcher = daemon.connect()
    wait_until(lambda: watcher.count({}) == 500)
