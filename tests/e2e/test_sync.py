"""roostd pulls from relays that share no code with it."""

import gzip
import json
import threading
import time

import pytest

from support import nostr
from support.authority import Authority
from support.clients import Refused
from support.nostr import Key
from support.programs import TEST_DATA, wait_until
from support.relay import Relay

NOW = int(time.time())
HOUR, DAY = 3600, 86400
ME, ALICE, BOB, STRANGER = Key("me"), Key("alice"), Key("bob"), Key("stranger")


@pytest.fixture
def relays():
    """Makes relays, which say at once that they lack NIP-77, and stops them afterwards."""
    made = []

    def make(events=(), **habits):
        made.append(Relay(events, **{"negentropy_notice": True, **habits}))
        return made[-1]

    yield make
    for relay in made:
        relay.stop()


def only(relay):
    return "--no-discovery", "--relay", relay.url


def discovering(programs, indexer, *flags):
    """A daemon whose only built-in relay is `indexer`; all the lists name loopback relays."""
    programs.configure(f"[roost]\nlookup-relay={indexer.url}\nfallback-relay={indexer.url}\n")
    return programs.roostd("--allow-private-hosts", *flags, online=True)


def exported(programs):
    return {e["id"]: e for e in map(json.loads, programs.roost("export").stdout.split("\n")[:-1])}


def by_id(events):
    return {event["id"]: event for event in events}


def notes(key, count, newest=NOW - HOUR, spacing=600):
    """Three to a second."""
    return [key.event(1, f"note {n}", created_at=newest - n // 3 * spacing) for n in range(count)]


def follow_list(*keys, created_at=NOW - 400 * DAY):
    return ME.event(3, tags=[["p", key.pubkey] for key in keys], created_at=created_at)


def relay_list(key, *listed, created_at=NOW - 400 * DAY):
    return key.event(10002, tags=[["r", relay.url] for relay in listed], created_at=created_at)


def await_events(daemon, *events):
    client, ids = daemon.connect(), [event["id"] for event in events]
    wait_until(lambda: client.count({"ids": ids}) == len(ids), "the events to arrive")


def await_live(daemon):
    wait_until(lambda: daemon.status()["sync"]["mode"] == "live", "roostd to catch up")


def status_of(daemon, relay):
    return next(entry for entry in daemon.status()["relays"] if entry["url"] == relay.url)


def listens_to(relay, key):
    return any(
        f.get("limit") == 0 and 1 in f["kinds"] and key.pubkey in f.get("authors", ())
        for f in relay.open_filters()
    )


def test_every_valid_event_arrives_and_a_restart_fetches_only_what_is_new(programs, relays):
    wanted = [follow_list(ALICE, BOB)] + notes(ALICE, 900) + notes(BOB, 700)
    unwanted = notes(STRANGER, 20) + notes(ALICE, 5, newest=NOW - 31 * DAY)
    relay = relays(wanted + unwanted, clamp=500, forged=True, malformed=True, unrequested=True)

    programs.roostd_once(*only(relay), "--account", ME.npub)
    assert exported(programs) == by_id(wanted)

    new = notes(BOB, 3, newest=int(time.time()))
    relay.publish(*new)
    relay.sent.clear()
    programs.roostd_once(*only(relay), "--account", ME.npub)
    assert exported(programs) == by_id(wanted + new)
    assert set(relay.sent) == set(by_id(new))


def visible(events):
    """What is left by the rules of NIP-01, 09 and 40."""

    def tag_values(event, name):
        return [tag[1] for tag in event["tags"] if len(tag) > 1 and tag[0] == name]

    def address(event):
        kind = event["kind"]
        if kind in (0, 3) or 10000 <= kind < 20000:
            return f"{kind}:{event['pubkey']}:"
        if 30000 <= kind < 40000:
            return f"{kind}:{event['pubkey']}:{(tag_values(event, 'd') + [''])[0]}"
        return event["id"]

    current, deleted = {}, {}
    for event in sorted(events, key=nostr.order):
        current.setdefault(address(event), event)
        for target in tag_values(event, "e") + tag_values(event, "a") if event["kind"] == 5 else ():
            deleted.setdefault((event["pubkey"], target), event["created_at"])

    def is_hidden(event):
        is_deleted = (event["pubkey"], event["id"]) in deleted or (
            deleted.get((event["pubkey"], address(event)), -1) >= event["created_at"]
        )
        expiry = (tag_values(event, "expiration") + [""])[0]
        return (
            (is_deleted and event["kind"] != 5)
            or (expiry.isdigit() and int(expiry) <= NOW)
            or 20000 <= event["kind"] < 30000
            or event["created_at"] > NOW + 900
        )

    return [event for event in current.values() if not is_hidden(event)]


def test_real_events_come_out_field_for_field(programs, relays):
    path = TEST_DATA / "real-events.jsonl.gz"
    if not path.exists():
        pytest.skip("the real events are not here")
    with gzip.open(path) as lines:
        events = [json.loads(line) for line in lines]

    programs.roostd_once(*only(relays(events, clamp=500)), "--mirror", "{}")
    assert exported(programs) == by_id(visible(events))


def test_a_killed_daemon_has_saved_no_position_ahead_of_its_events(programs, relays):
    events = notes(ALICE, 600)
    relay = relays(events, clamp=30, rate_limit=(20, 600))
    daemon = programs.roostd(*only(relay), "--follow", ALICE.pubkey)

    def saved():
        return programs.roost("kv", "get", "roost.positions", relay.url, status=None).stdout

    wait_until(lambda: '"notes"' in saved(), "positions to be saved")
    daemon.kill()
    held = len(exported(programs))
    assert 0 < held < len(events)

    relay.habits.rate_limit = None
    relay.sent.clear()
    programs.roostd_once(*only(relay), "--follow", ALICE.pubkey)
    assert exported(programs) == by_id(events)
    assert len(set(relay.sent)) < len(events)


def test_once_fails_only_if_no_relay_could_be_synced(programs, relays):
    dead, alive = relays(), relays(notes(ALICE, 3))
    dead.stop()
    programs.roostd_once(*only(dead), "--follow", ALICE.pubkey, status=1)
    programs.roostd_once(*only(dead), "--relay", alive.url, "--follow", ALICE.pubkey)
    assert len(exported(programs)) == 3


def test_with_nothing_to_pull_or_offline_it_connects_to_nothing(programs, relays):
    relay = relays()
    programs.roostd_once(*only(relay))
    programs.roostd_once(*only(relay), "--offline", "--follow", ALICE.pubkey, status=1)
    assert relay.http_requests == []


def test_tls_is_checked_and_a_failure_is_named(programs, relays, tmp_path):
    ours, theirs = Authority(tmp_path / "ours"), Authority(tmp_path / "theirs")
    note = ALICE.event(1, "over TLS")
    good = relays([note], tls=ours.server_context())
    bad = [
        relays(tls=ours.server_context("elsewhere.invalid")),
        relays(tls=theirs.server_context()),
    ]
    daemon = programs.roostd(
        *only(good), "--relay", bad[0].url, "--relay", bad[1].url, "--follow", ALICE.pubkey,
        env={"SSL_CERT_FILE": str(ours.certificate)},
    )
    await_events(daemon, note)
    for relay in bad:
        wait_until(lambda: status_of(daemon, relay)["state"] == "failed")
        assert "TLS" in status_of(daemon, relay)["error"]
        assert relay.http_requests == []


def test_changes_of_follows_and_relay_lists_take_effect_live(programs, relays):
    old_notes, bobs, moved = notes(ALICE, 5), notes(BOB, 5), ALICE.event(1, "at the new place")
    first, second = relays(old_notes + bobs), relays([moved])
    indexer = relays([follow_list(ALICE), relay_list(ALICE, first), relay_list(BOB, first)])
    daemon = discovering(programs, indexer, "--account", ME.npub)
    await_events(daemon, *old_notes)
    await_live(daemon)
    assert not set(by_id(bobs)) & set(first.sent)

    indexer.publish(follow_list(ALICE, BOB, created_at=NOW))
    await_events(daemon, *bobs)

    indexer.publish(relay_list(ALICE, second, created_at=NOW))
    await_events(daemon, moved)
    wait_until(lambda: listens_to(second, ALICE) and not listens_to(first, ALICE))

    indexer.publish(ME.event(10006, tags=[["relay", second.url]]))
    wait_until(lambda: second.open_connections == 0)
    answers = {r["url"]: r["answer"] for r in daemon.call("why", pubkey=ALICE.npub)["relays"]}
    assert "blocked" in answers[second.url]


def test_the_cli_changes_a_running_daemon(programs, relays):
    alices, bobs = notes(ALICE, 3), notes(BOB, 3)
    first, second = relays(alices), relays([follow_list(BOB)] + bobs)
    programs.configure(f"[roost]\nrelay={first.url}\n")
    daemon = programs.roostd("--no-discovery")
    assert daemon.status()["sync"]["mode"] == "idle"

    programs.roost("follow", ALICE.npub)
    await_events(daemon, *alices)
    programs.roost("relay", "add", second.url)
    programs.roost("account", ME.npub)
    await_events(daemon, *bobs)
    programs.roost("unfollow", ALICE.npub)
    wait_until(lambda: listens_to(first, BOB) and not listens_to(first, ALICE))


@pytest.mark.parametrize("way", ["connect", "websocket"])
def test_a_client_that_never_stops_sending_holds_up_no_relay(programs, relays, way):
    relay = relays()
    daemon = programs.roostd(*only(relay), "--follow", ALICE.pubkey, "--listen", "0")
    await_live(daemon)
    line = b'["CLOSE","a"]'
    frame = bytes([0x81, 0x80 | len(line), 0, 0, 0, 0]) + line
    message = frame if way == "websocket" else line + b"\n"
    done = threading.Event()

    def chatter(client):
        while not done.is_set():
            client.socket.sendall(message * 20000)

    threads = [threading.Thread(target=chatter, args=[getattr(daemon, way)()]) for _ in range(3)]
    for thread in threads:
        thread.start()
    try:
        for note in notes(ALICE, 3):
            relay.publish(note)
            await_events(daemon, note)
    finally:
        done.set()
        for thread in threads:
            thread.join()


def test_a_private_relay_that_an_event_names_is_not_contacted(programs, relays):
    private = relays(notes(ALICE, 1))
    indexer = relays([relay_list(ALICE, private)])
    programs.configure(f"[roost]\nrelay={indexer.url}\n")
    programs.roostd_once("--follow", ALICE.pubkey, online=True)
    assert len(exported(programs)) == 1
    assert private.http_requests == []


def test_status_and_why_with_and_without_a_daemon(programs, relays):
    home, dead = relays(notes(ALICE, 7), auth=True, info={"name": "Home\x1b"}), relays()
    dead.stop()
    daemon = discovering(programs, relays([relay_list(ALICE, home, dead)]), "--follow", ALICE.npub)

    def why():
        return {r["url"]: r for r in daemon.call("why", pubkey=ALICE.pubkey)["relays"]}

    wait_until(lambda: why().get(home.url, {}).get("answer") == "complete")
    wait_until(lambda: why()[dead.url]["answer"].startswith("cannot be reached"))
    (since, until), = why()[home.url]["covered"]
    assert since <= time.time() - 30 * DAY and NOW <= until <= time.time()
    assert status_of(daemon, home)["first_seen_share"] == 7 / 8
    assert len(home.authenticated) == 1
    wait_until(lambda: status_of(daemon, home)["name"] == "Home ")

    daemon.stop()
    saved = json.loads(programs.roost("why", ALICE.npub, "--json").stdout)
    assert not saved["running"]
    assert saved["relays"][0]["covered"][0][0] == since


def test_context_comes_with_the_feed(programs, relays):
    root = STRANGER.event(1, "root", created_at=NOW - 90 * DAY)
    quoted = BOB.event(30023, "article", [["d", "a:b"]], created_at=NOW - 90 * DAY)
    text = "see nostr:" + nostr.naddr(30023, BOB.pubkey, "a:b")
    note = ALICE.event(1, text, [["e", root["id"], "", "root"]], created_at=NOW - HOUR)
    fan = Key("fan")
    wanted = [
        root, quoted, note, STRANGER.event(0, "{}"), BOB.event(0, "{}"), fan.event(0, "{}"),
        fan.event(1, "reply", [["e", note["id"]]]), fan.event(7, "+", [["e", note["id"]]]),
    ]
    relay = relays(wanted + notes(STRANGER, 3), refuse_tags=("#E",))
    programs.roostd_once(*only(relay), "--follow", ALICE.pubkey)
    assert exported(programs) == by_id(wanted)


def test_fetch_commands_answer_once_the_events_are_stored(programs, relays):
    root = STRANGER.event(1, "root", [["t", "birds"]], created_at=NOW - 90 * DAY)
    reply = BOB.event(1, "reply", [["e", root["id"], "", "root"]], created_at=NOW - 89 * DAY)
    lone, tagged = BOB.event(1, "lone"), Key("watcher").event(1, "#birds", [["t", "birds"]])
    old = notes(ALICE, 4, newest=NOW - 200 * DAY)
    relay = relays([root, reply, lone, tagged, *old, STRANGER.event(0, "{}"), *notes(STRANGER, 2)])
    daemon = programs.roostd(*only(relay), "--follow", ALICE.pubkey)
    await_live(daemon)

    for command, arguments, new in [
        ("fetch-event", {"id": nostr.nevent(lone["id"])}, 1),
        ("fetch-thread", {"id": reply["id"]}, 3),
        ("fetch-profile", {"pubkey": STRANGER.npub}, 2),
        ("fetch-older", {"until": NOW - 30 * DAY}, 4),
        ("fetch-older", {"until": NOW + HOUR, "hashtag": "Birds"}, 1),
        ("fetch-event", {"address": f"30023:{BOB.pubkey}:none"}, 0),
    ]:
        before = daemon.connect().count({})
        assert daemon.call(command, **arguments) == {"events": new, "asked": 1, "answered": 1}
        assert daemon.connect().count({}) == before + new

    for command, arguments, field in [
        ("fetch-event", {}, "id"),
        ("fetch-thread", {"id": ALICE.npub}, "id"),
        ("fetch-profile", {"pubkey": ALICE.pubkey, "relays": "x"}, "relays"),
        ("fetch-older", {"until": "yesterday"}, "until"),
        ("fetch-older", {"until": 5, "authors": [5]}, "authors"),
    ]:
        with pytest.raises(Refused, match=f'invalid: "{field}"'):
            daemon.call(command, **arguments)


def test_read_through_fetches_what_a_client_lacks_and_sends_nothing_up(programs, relays):
    note, profile = STRANGER.event(1, "far away"), BOB.event(0, "{}")
    relay = relays([note, profile])
    programs.configure("[roost]\nread-through=true\n")
    client = programs.roostd(*only(relay)).connect()
    client.publish(ALICE.event(1, "local"))

    assert client.subscribe("a", {"ids": [note["id"]]}) == []
    assert client.receive() == ["EVENT", "a", note]
    assert client.subscribe("b", {"kinds": [0], "authors": [BOB.pubkey]}) == []
    assert client.receive() == ["EVENT", "b", profile]
    assert relay.published == []
