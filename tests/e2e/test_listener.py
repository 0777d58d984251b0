"""The websocket listener: where it binds, whom it lets in, and what they may do."""

import http.client
import ipaddress
import json
import os
import socket
import time

import pytest

from support import nostr
from support.clients import Refused
from support.nostr import Key
from support.programs import wait_until

ALICE, BOB, EVE = Key("alice"), Key("bob"), Key("eve")


def listening_addresses(daemon):
    """From the kernel's tables, not from what the daemon says."""
    folder = f"/proc/{daemon.process.pid}"
    own = {os.path.realpath(f"{folder}/fd/{fd}").rpartition("/")[2]
           for fd in os.listdir(f"{folder}/fd")}
    found = set()
    for table in filter(os.path.exists, (f"{folder}/net/tcp", f"{folder}/net/tcp6")):
        with open(table) as rows:
            for row in map(str.split, rows):
                if row[3] == "0A" and f"socket:[{row[9]}]" in own:
                    words, port = row[1].split(":")
                    packed = b"".join(bytes.fromhex(words[at:at + 8])[::-1]
                                      for at in range(0, len(words), 8))
                    found.add((str(ipaddress.ip_address(packed)), int(port, 16)))
    return found


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def fetch(daemon, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", daemon.port)
    connection.request(method, "/", headers=headers)
    response = connection.getresponse()
    return response.status, response.headers, response.read().decode()


def challenge_of(client):
    """Asks for something private, which is how a client comes by the challenge."""
    client.send("REQ", "private", {"kinds": [4]})
    verb, challenge = client.receive()
    closed = client.receive()
    assert verb == "AUTH" and closed[0] == "CLOSED" and closed[2].startswith("auth-required: ")
    return challenge


def sign_in(client, key, challenge=None):
    tags = [["relay", client.url + "/"], ["challenge", challenge or challenge_of(client)]]
    assert client.offer(key.event(22242, tags=tags), "AUTH") == (True, "")
    return client


def test_it_is_off_until_asked_for(programs):
    daemon = programs.roostd()
    assert daemon.status()["listener"] is None
    assert listening_addresses(daemon) == set()


def test_a_bare_port_binds_loopback_only(daemon):
    hosts = ["127.0.0.1"] + ["::1"] * has_ipv6()
    assert listening_addresses(daemon) == {(host, daemon.port) for host in hosts}
    for host in hosts:
        assert daemon.websocket(host, Host=f"localhost:{daemon.port}").count({}) == 0


def test_an_address_binds_that_address_only(programs):
    daemon = programs.roostd("--listen", "127.0.0.1:0")
    assert listening_addresses(daemon) == {("127.0.0.1", daemon.port)}


def test_a_port_in_use_is_named(programs):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        daemon = programs.roostd("--listen", port, wait=False)
        assert daemon.wait() == 1
    assert f"port {port}" in daemon.log and "in use" in daemon.log


def test_http(daemon):
    status, headers, body = fetch(daemon, Accept="application/nostr+json")
    document = json.loads(body)
    assert (status, headers["Access-Control-Allow-Origin"]) == (200, "*")
    assert document["supported_nips"] == [1, 9, 11, 40, 42, 45, 50, 62, 67, 70, 77]
    assert document["limitation"].items() >= {
        "max_message_length": 4 << 20, "max_subscriptions": 256, "max_filters": 64,
        "created_at_upper_limit": 900, "restricted_writes": False}.items()

    status, headers, body = fetch(daemon, Accept="text/html")
    assert status == 200 and headers["Content-Type"].startswith("text/plain")
    assert daemon.url in body
    assert "GET" in fetch(daemon, "OPTIONS")[1]["Access-Control-Allow-Methods"]
    assert fetch(daemon, "HEAD")[::2] == (200, "")
    assert fetch(daemon, "POST")[0] == 405
    assert fetch(daemon, Host="rebound.invalid")[0] == 403


def test_a_web_origin_waits_until_it_is_allowed(programs, daemon):
    origin = "https://app.invalid"
    for refused in (origin, origin, "null", "http://localhost:1", "https://" + "a" * 5000):
        with pytest.raises(Refused, match="403"):
            daemon.websocket(Origin=refused)
    counts = {item["origin"]: item["count"]
              for item in daemon.status()["listener"]["refused_origins"]}
    assert counts == {origin: 2, "null": 1, "http://localhost:1": 1}
    assert origin in programs.roost("status").stdout

    programs.roost("allow", "https://App.invalid:443/")
    client = daemon.websocket(Origin=origin)
    assert client.count({}) == 0
    assert origin not in str(daemon.status()["listener"])
    with pytest.raises(Refused):
        daemon.websocket(Origin=origin + ".other.invalid")

    programs.configure("")
    assert client.receive() is None
    with pytest.raises(Refused):
        daemon.websocket(Origin=origin)


def test_host_is_checked_and_a_native_client_may_send_its_target_as_origin(daemon):
    assert daemon.websocket(Origin=daemon.url).count({}) == 0
    for headers in ({}, {"Origin": "http://rebound.invalid"}):
        with pytest.raises(Refused, match="403"):
            daemon.websocket(Host="rebound.invalid", **headers)


def test_commands_do_not_exist_there(daemon):
    with pytest.raises(Refused, match="^restricted: "):
        daemon.websocket().call("stop")
    assert daemon.status()["pid"] == daemon.process.pid


def test_frames(daemon):
    client = daemon.websocket()
    client.send_frame(0x01, b'["COUNT",')
    client.send_frame(0x89, b"ping")
    client.send_frame(0x00, b'"c",{}]')
    client.send_frame(0x80, b"")
    assert {client.receive_frame(), client.receive_frame()} == {
        (0x8A, b"ping"), (0x81, b'["COUNT","c",{"count":0}]')}

    for length in range(60, 65):  # the answers straddle the longest short frame
        client.send("ROOST", "x" * length, "status")
        client.send("REQ", "é" * length, {})
        assert client.receive()[0] == "CLOSED"
        assert client.receive()[1] == "é" * length


def test_direct_messages_go_only_to_their_parties(daemon):
    def private(when):
        return [ALICE.event(kind, "secret", [["p", BOB.pubkey]], when) for kind in (4, 1059)]

    owner, stored, note = daemon.connect(), private(200), ALICE.event(1, created_at=100)
    owner.publish(*stored, note)
    stored.sort(key=nostr.order)
    assert owner.query({}) == stored + [note]

    strangers = [daemon.websocket(), sign_in(daemon.websocket(), EVE)]
    parties = [sign_in(daemon.websocket(), key) for key in (ALICE, BOB)]
    for client in strangers:
        assert client.query({"ids": [event["id"] for event in stored]}) == []
        assert client.query({"limit": 1}) == [note]
        assert client.count({"#p": [BOB.pubkey]}) == 0
        assert client.count({}) == 1
        assert client.query({"search": "secret"}) == []
        client.send("NEG-OPEN", "n", {}, "6100000200")  # an empty set: the answer lists all ids
        answer = client.receive()[2]
        assert note["id"] in answer and not any(event["id"] in answer for event in stored)
    assert strangers[1].count({"kinds": [1, 4, 1059]}) == 1
    assert strangers[1].query({"kinds": [4, 1059], "search": "secret"}) == []
    for client in parties:
        assert client.query({"kinds": [4, 1059]}) == stored
        assert client.count({"kinds": [1, 4, 1059]}) == 3

    for client in strangers + parties:
        client.subscribe("live", {"limit": 0})
    live = private(300) + [ALICE.event(21059, "", [["p", BOB.pubkey]]), ALICE.event(1, "public")]
    for event in live:
        owner.publish(event)
        for client in parties:
            assert client.receive()[2] == event
    for client in strangers:
        assert client.receive()[2] == live[-1]


def test_auth_is_checked_in_every_part(daemon):
    client = daemon.websocket()
    relay = ["relay", client.url]
    assert not client.offer(BOB.event(22242, tags=[relay, ["challenge", ""]]), "AUTH")[0]

    challenge = ["challenge", challenge_of(client)]
    good = BOB.event(22242, tags=[relay, challenge])
    for bad in [
        BOB.event(1, tags=[relay, challenge]),
        BOB.event(22242, tags=[relay, ["challenge", challenge_of(daemon.websocket())]]),
        BOB.event(22242, tags=[["relay", "wss://other.invalid"], challenge]),
        BOB.event(22242, tags=[["relay", "ws://127.0.0.1:1"], challenge]),
        BOB.event(22242, tags=[challenge]),
        BOB.event(22242, tags=[relay, challenge], created_at=int(time.time()) - 3600),
        nostr.forge(good),
    ]:
        accepted, reason = client.offer(bad, "AUTH")
        assert not accepted and reason.startswith("invalid: ")
    with pytest.raises(Refused, match="^auth-required: "):
        client.count({"kinds": [1059]})
    assert client.offer(good, "AUTH")[0]
    assert client.count({"kinds": [1059, 22242]}) == 0


def test_auth_that_was_signed_for_another_address_does_not_count(daemon):
    client = daemon.websocket(Host="192.0.2.1:4869")  # only a header; nothing connects there
    tags = [["relay", client.url], ["challenge", challenge_of(client)]]
    assert client.offer(BOB.event(22242, tags=tags), "AUTH") == (
        False, "invalid: the relay tag names another relay")


def test_protected_events_come_only_from_their_author(daemon):
    protected, client = ALICE.event(1, tags=[["-"]]), daemon.websocket()
    client.send("EVENT", protected)
    challenge = client.receive()[1]
    assert client.receive()[3].startswith("auth-required: ")
    assert sign_in(client, EVE, challenge).offer(protected)[1].startswith("restricted: ")
    assert client.offer(EVE.event(6, nostr.dumps(protected)))[1].startswith("blocked: ")
    assert sign_in(client, ALICE, challenge).offer(protected) == (True, "")
    assert daemon.connect().offer(BOB.event(1, tags=[["-"]])) == (True, "")


def only_loopback_exists():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


@pytest.mark.parametrize("flags", [
    ["--listen", "0", "--allow-host", "nostr.invalid"],
    pytest.param(["--listen", "0.0.0.0:0"], marks=pytest.mark.skipif(
        not only_loopback_exists(), reason="it would open a port to the network")),
])
def test_an_exposed_listener_takes_writes_only_from_the_allow_list(programs, flags):
    daemon = programs.roostd(*flags)
    client = daemon.websocket(**({"Host": flags[-1]} if "--allow-host" in flags else {}))
    assert client.offer(ALICE.event())[1].startswith("restricted: ")
    document = json.loads(fetch(daemon, Accept="application/nostr+json")[2])
    assert document["limitation"]["restricted_writes"]

    programs.roost("config", "set", "allow-write", ALICE.npub)
    assert client.offer(ALICE.event())[0]
    challenge = challenge_of(client)
    assert client.offer(BOB.event())[1].startswith("auth-required: ")
    assert sign_in(client, BOB, challenge).offer(BOB.event())[1].startswith("restricted: ")
    assert sign_in(client, ALICE, challenge).offer(BOB.event())[0]


def test_negentropy_errors(daemon):
    client = daemon.websocket()
    client.send("NEG-MSG", "n", "61")
    assert client.receive()[2].startswith("closed: ")
    client.send("NEG-OPEN", "n", {}, "61ff")
    assert client.receive()[:2] == ["NEG-ERR", "n"]

    client.subscribe("n", {})
    client.send("NEG-OPEN", "n", {}, "6100000200")
    assert client.receive()[:2] == ["NEG-MSG", "n"]
    client.send("NEG-OPEN", "n", {}, "6100000200")
    client.send("NEG-CLOSE", "n")
    wait_until(lambda: daemon.status()["clients"]["subscriptions"] == 1)
