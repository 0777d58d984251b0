"""The websocket client against Python's websockets: TLS, policy, proxy, limits and liveness."""

import json
import random

import pytest

from support import nostr
from support.authority import Authority
from support.network import FOLLOW, STRANGER, USER, Network, idle_port
from support.proxy import Proxy
from support.relay import Relay

MIB = 1 << 20
OPENED = ["opened"]
EVENTS = [
    nostr.Key("alice").event(1, f"{n} " + "ñ🍕" * (n % 7 == 0) * 900, created_at=5000 - n)
    for n in range(600)
]


@pytest.fixture(scope="module")
def certified(authority):
    return authority.server_context("127.0.0.1", "relay.invalid")


@pytest.fixture(params=["ws", "wss"])
def relay(request, certified):
    with Relay(EVENTS, tls=certified if request.param == "wss" else None) as server:
        yield server


def named(relay, host="relay.invalid"):
    return relay.url.replace("127.0.0.1", host)


def read_message(network):
    kind, text = network.read()
    assert kind == "received"
    return json.loads(text)


def round_trip(network):
    network.write(["send", '["REQ","r",{"limit":0}]'])
    assert read_message(network) == ["EOSE", "r"]


def test_messages_pass_whole_and_are_counted(network, relay):
    request = nostr.dumps(["REQ", "a", {"limit": 0, "ids": [event["id"] for event in EVENTS] * 9}])
    network.write(["open", named(relay) + "/inbox/?x=1", USER])
    network.write(["send", request])
    assert network.read() == OPENED
    assert read_message(network) == ["EOSE", "a"]
    assert relay.received == [json.loads(request)]

    biggest = "x" * (4 * MIB)
    relay.send(biggest)
    assert network.read() == ["received", biggest]

    path, headers = relay.http_requests[0]
    assert (path, headers["Host"]) == ("/inbox?x=1", f"relay.invalid:{relay.port}")
    assert headers["User-Agent"].startswith("Roost/") and "Origin" not in headers
    assert ("Sec-WebSocket-Extensions" in headers) == relay.url.startswith("wss")


def test_every_size_passes_both_ways(network, relay):
    """Sizes about those of the buffers, which text that compresses well or badly fills unevenly."""
    generator = random.Random(1)
    edges = [edge + step for edge in (126, 16384, 65536, 131072) for step in range(-5, 5)]
    texts = [generator.randbytes(size).hex()[:size] for size in [*range(1700, 1900), *edges]]
    texts += ["x" * size for size in edges]

    assert network.open(relay.url) == OPENED
    relay.wait_for(lambda: relay.open_connections == 1)
    for text in texts:
        network.write(["send", json.dumps([text])])
        relay.send(text)
        assert network.read() == ["received", text]
    relay.wait_for(lambda: len(relay.received) == len(texts))
    assert relay.received == [[text] for text in texts]


def test_oversized_message_is_skipped(network, relay):
    assert network.open(relay.url) == OPENED
    relay.send("x" * (4 * MIB + 1))
    assert network.read() == ["oversized"]
    round_trip(network)


def test_pause_is_exact_and_loses_nothing(network, relay):
    assert network.open(relay.url) == OPENED
    network.write(["react", "pause"])
    network.write(["send", '["REQ","a",{}]'])
    received = [read_message(network)]
    relay.wait_for(lambda: len(relay.sent) == len(EVENTS))

    for _ in range(40):
        assert network.ask("ping") == ["pong"]
        network.write(["react", "pause"])
        network.write(["pause", False])
        received.append(read_message(network))
    network.write(["pause", False])
    received += [read_message(network) for _ in range(len(EVENTS) + 1 - len(received))]
    assert received == [["EVENT", "a", event] for event in EVENTS] + [["EOSE", "a"]]


def test_freeing_from_a_callback_closes_quietly(network, relay):
    assert network.open(relay.url) == OPENED
    network.write(["react", "free"])
    network.write(["send", '["REQ","a",{}]'])
    assert read_message(network)[0] == "EVENT"
    relay.wait_for(lambda: relay.open_connections == 0)
    assert network.open(relay.url) == OPENED


def test_hang_up_is_reported(network, relay):
    assert network.open(relay.url) == OPENED
    relay.wait_for(lambda: relay.open_connections == 1)
    relay.disconnect()
    assert network.read()[:2] == ["ended", "dropped"]


def test_send_queue_is_bounded(network):
    with idle_port(listening=True) as port:
        network.write(["open", f"ws://127.0.0.1:{port}", USER])
        for _ in range(4):
            network.write(["send", "x" * MIB])
        assert network.ask("ping") == ["pong"]
        assert network.ask("send", "x") == ["unsent"]


def test_wrong_name_is_refused(network, authority):
    with Relay(tls=authority.server_context("other.invalid")) as relay:
        assert network.open(named(relay))[1:] == ["tls", 0, "TLS failed: hostname mismatch"]
        assert network.open(relay.url)[1:] == ["tls", 0, "TLS failed: IP address mismatch"]
        assert relay.http_requests == []


def test_unknown_authority_is_refused(network, tmp_path):
    with Relay(tls=Authority(tmp_path).server_context()) as relay:
        _, kind, _, message = network.open(relay.url)
        assert kind == "tls" and message.startswith("TLS failed: ") and "certificate" in message
        assert relay.http_requests == []


def test_failures_are_told_apart(network):
    with Relay(connect_limit=(0, 1)) as busy, Relay() as elsewhere, idle_port() as closed:
        busy.pages["/moved"] = (302, {"Location": elsewhere.url}, b"")
        assert network.open(busy.url)[1:3] == ["http", 429]
        assert network.open(busy.url + "/moved")[1:3] == ["http", 302]
        assert elsewhere.http_requests == []
        assert network.open(f"ws://127.0.0.1:{closed}")[1] == "connect"
        assert network.open(f"wss://127.0.0.1:{closed}")[1] == "connect"
        assert network.open("ws://unlisted.invalid")[1] == "dns"
        assert network.open("ws://+/path")[1] == "denied"


def test_next_address_is_tried(network):
    with Relay() as relay, idle_port("127.0.0.2", relay.port):
        assert network.open(named(relay, "two.invalid")) == OPENED


def test_silent_server_is_given_up():
    with Network(patience_ms=50) as network, idle_port(listening=True) as port:
        assert network.open(f"ws://127.0.0.1:{port}")[1] == "connect"


def test_liveness_is_kept_by_pings_and_lost_without():
    with Network() as network, Relay() as relay:
        # A busy machine may be late with a pong, so patience grows until it is enough.
        for patience in (50, 200, 800, 3200):
            network.configure(patience_ms=patience)
            pings, connections = relay.pings + 2, relay.connections + 1
            if network.open(relay.url) == OPENED:
                relay.wait_for(lambda: relay.connections >= connections)
                relay.wait_for(lambda: relay.pings >= pings or relay.open_connections == 0)
                if relay.pings >= pings:
                    break
                network.read()
        assert relay.pings >= pings
        relay.habits.deaf = True
        assert network.read()[1:] == ["dropped", 0, "the relay has stopped answering"]


def test_learned_hosts_may_not_be_private(network):
    with Relay() as relay:
        for url in (relay.url, named(relay), named(relay, "localhost")):
            _, kind, _, message = network.open(url, FOLLOW)
            assert kind == "denied" and "private" in message
        assert network.lookups == ["relay.invalid"]

        network.configure(allow_private=True)
        assert network.open(named(relay), STRANGER)[1] == "denied"
        assert relay.http_requests == [] and network.lookups == ["relay.invalid"]
        assert network.open(named(relay), FOLLOW) == OPENED


def test_going_offline_closes_and_opens_nothing(network):
    with Relay() as relay:
        assert network.open(relay.url) == OPENED
        relay.wait_for(lambda: relay.open_connections == 1)
        network.configure(offline=True)
        assert network.read()[1] == "dropped"
        relay.wait_for(lambda: relay.open_connections == 0)
        assert network.open(named(relay))[1:] == ["denied", 0, "Roost is offline"]
        assert (relay.connections, network.lookups) == (1, [])


def test_proxy_carries_the_name(network, authority, relay):
    with Proxy(relay) as proxy:
        assert network.open(relay.url) == OPENED
        network.configure(proxy=proxy.address, ca_file=str(authority.certificate))
        assert network.read()[1] == "dropped"

        assert network.open(named(relay), FOLLOW) == OPENED
        round_trip(network)
        assert (proxy.requests, network.lookups) == ([f"relay.invalid:{relay.port}"], [])
        if relay.url.startswith("wss"):
            assert network.open(named(relay, "other.invalid"))[1] == "tls"


def test_proxy_fails_closed(network, relay):
    with Proxy() as refusing, idle_port() as closed:
        for proxy in (refusing.address, f"127.0.0.1:{closed}", "unlisted.invalid:8118"):
            network.configure(proxy=proxy)
            assert network.open(relay.url)[1] == "proxy"
        network.configure(proxy=f"socks5://{refusing.address}")
        assert network.open(relay.url)[1] == "denied"
        assert relay.http_requests == []


def test_proxy_variables_are_ignored():
    with Relay(info={}) as relay, Proxy(relay) as proxy:
        variables = dict.fromkeys(("http_proxy", "all_proxy"), f"http://{proxy.address}")
        with Network({**variables, "no_proxy": "*"}) as network:
            assert network.ask("info", relay.url, USER)[0] == "fetched"
            assert network.open(relay.url) == OPENED
            assert proxy.requests == []

            network.configure(proxy=proxy.address)
            assert network.read()[1] == "dropped"
            assert network.ask("info", relay.url, USER)[0] == "fetched"
            assert proxy.requests == [f"127.0.0.1:{relay.port}"]
