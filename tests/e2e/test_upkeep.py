"""The size cap, the upkeep commands, damage and a full disk, through the real programs."""

import json
import pathlib
import random
import resource
import signal
import subprocess
import time

import pytest

from support import nostr
from support.clients import Refused
from support.programs import ROOST, wait_until
from support.relay import Relay

ME, FRIEND, STRANGER = (nostr.Key(name) for name in ("me", "friend", "stranger"))
MEBIBYTE = 1 << 20


def notes(key, count, size=100, since=1000):
    return [key.event(1, f"{i} ".ljust(size, "x"), [], since + i) for i in range(count)]


def lines(events):
    return "".join(nostr.dumps(event) + "\n" for event in events)


def stored(programs, *filters, **options):
    output = programs.roost("export", *filters, **options).stdout
    return {json.loads(line)["id"] for line in output.splitlines()}


def ids(events):
    return {event["id"] for event in events}


def size_on_disk(data_dir):
    return sum(path.stat().st_size for path in data_dir.glob("*generation-*/*"))


def wait_for_rest(daemon):
    wait_until(lambda: daemon.status()["upkeep"] == {"busy": False, "error": None}, "upkeep")


@pytest.fixture(params=["alone", "with a daemon"])
def either_way(request, programs):
    if request.param == "with a daemon":
        programs.roostd()
    return programs


def test_pulling_five_times_the_cap(programs):
    cap, now = 2 * MEBIBYTE, int(time.time())
    imported = notes(STRANGER, 20)
    root = STRANGER.event(1, "root", [], 500)
    pinned = [root, ME.event(1, "reply", [["e", root["id"], "", "root"]], 501)]
    pinned += [ME.event(3, "", [["p", FRIEND.pubkey]], 502), FRIEND.event(0, "{}", [], 503)]
    flood = notes(FRIEND, 5 * cap // 2000, size=1800, since=now - 86400)

    programs.configure(f"[roost]\nmax-size={cap}\n")
    programs.roost("import", "-", input=lines(imported))
    with Relay(pinned + flood, clamp=500) as relay:
        flags = ("--no-discovery", "--relay", relay.url, "--account", ME.pubkey, "--history", "all")
        daemon = programs.roostd(*flags)
        relay.wait_for(lambda: len(set(relay.sent) & ids(flood)) > len(flood) // 4)
        wait_until(lambda: ids(pinned) <= stored(programs), "the pinned events")
        daemon.stop()
        programs.roostd_once(*flags)
        assert size_on_disk(programs.data_dir) <= 1.1 * cap
        kept = stored(programs)
        assert ids(imported + pinned + flood[-100:]) <= kept

        relay.sent.clear()
        programs.roostd_once(*flags)
        assert not set(relay.sent) & (ids(flood) - kept)
    programs.roost("check")


def test_lowering_the_cap_takes_effect_at_once(programs, daemon):
    daemon.websocket().publish(*notes(STRANGER, 400, size=8000))
    programs.roost("config", "set", "max-size", str(MEBIBYTE))
    wait_until(lambda: len(stored(programs)) < 400, "eviction")
    wait_for_rest(daemon)
    assert size_on_disk(programs.data_dir) <= MEBIBYTE


def test_prune_asks_and_frees_the_disk(either_way):
    programs, kept = either_way, notes(FRIEND, 5)
    programs.roost("import", "-", input=lines(kept + notes(STRANGER, 300, size=8000)))
    before = size_on_disk(programs.data_dir)

    assert "needs a filter" in programs.roost("prune", "--yes", status=2).stderr
    for answer in ("", "n\n"):
        refused = programs.roost("prune", "-a", STRANGER.pubkey, input=answer, status=1)
        assert "300 of 305 events match" in refused.stderr
    assert len(stored(programs)) == 305

    agreed = programs.roost("prune", "-a", STRANGER.pubkey, input="y\n")
    assert "Removed 300 events" in agreed.stdout
    assert stored(programs) == ids(kept)
    assert size_on_disk(programs.data_dir) < before / 10


@pytest.mark.parametrize("words", ["", "re:invent"])
def test_a_search_for_nothing_prunes_nothing(programs, daemon, words):
    daemon.connect().publish(*notes(FRIEND, 2))
    with pytest.raises(Refused, match="no words"):
        daemon.call("prune", filter={"kinds": [1], "search": words})
    assert len(stored(programs)) == 2


def test_what_was_pruned_is_not_pulled_again(programs, tmp_path):
    events = notes(FRIEND, 30, since=int(time.time()) - 20 * 86400)
    programs.roost("import", "-", input=lines(events), data_dir=tmp_path / "relay")
    relay = programs.roostd("--listen", "0", data_dir=tmp_path / "relay")  # it speaks NIP-77
    flags = ("--no-discovery", "--relay", relay.url, "--follow", FRIEND.pubkey)
    programs.roostd_once(*flags)
    programs.roost("prune", "--until", events[9]["created_at"], "--yes")
    programs.roostd_once(*flags)
    assert stored(programs) == ids(events[10:])


def test_a_subscription_lives_through_new_generations(programs, daemon):
    client, events = daemon.connect(), notes(FRIEND, 3)
    client.subscribe("live", {})
    for event, command in zip(events, ("compact", "reindex", "compact")):
        programs.roost(command)
        daemon.connect().publish(event)
        assert client.receive() == ["EVENT", "live", event]
    assert len(programs.roost("req", "--after", "2").stdout.splitlines()) == 1


def test_a_mistyped_folder_is_not_checked_or_copied(programs, tmp_path):
    for command in (["check"], ["export"], ["backup", tmp_path / "copy"]):
        assert "no store" in programs.roost(*command, data_dir=tmp_path / "typo", status=1).stderr


def test_backup(either_way, tmp_path):
    programs, events, copy = either_way, notes(FRIEND, 50), tmp_path / "copy"
    programs.roost("import", "-", input=lines(events))
    programs.roost("kv", "set", "script", "cursor", "7")
    programs.roost("config", "set", "history", "9")
    programs.roost("backup", copy)

    assert stored(programs, data_dir=copy) == ids(events)
    assert programs.roost("kv", "get", "script", "cursor", data_dir=copy).stdout == "7\n"
    assert programs.roost("config", "get", "history", data_dir=copy).stdout == "9\n"
    assert "50 signatures" in programs.roost("check", "--deep", data_dir=copy).stdout
    assert "not empty" in programs.roost("backup", copy, status=1).stderr


def test_the_last_twenty_follow_lists_stay(either_way):
    programs = either_way
    versions = [ME.event(3, "", [["p", FRIEND.pubkey]] * i, 1000 + i) for i in range(25)]
    programs.roost("import", "-", input=lines(versions[10:11]))
    programs.roost("account", ME.pubkey)
    programs.roost("import", "-", input=lines(versions[11:] + versions[:10]))
    programs.roost("compact")

    listed = programs.roost("follow-lists", "--json").stdout.splitlines()
    assert [json.loads(line) for line in listed] == versions[:4:-1]
    assert "24 follows" in programs.roost("follow-lists").stdout.splitlines()[0]


def damage(programs, text):
    log = next(programs.data_dir.glob("generation-*/events.log"))
    with open(log, "r+b") as file:
        file.seek(log.read_bytes().index(text.encode()))
        file.write(b"!")


def test_check_and_reindex_deal_with_damage(programs):
    events = notes(FRIEND, 30)
    programs.roost("import", "-", input=lines(events))
    damage(programs, events[12]["content"])

    assert "damaged at byte" in programs.roost("check", status=1).stdout
    assert "roost reindex" in programs.roost("export", status=1).stderr
    assert "set aside" in programs.roost("reindex").stderr
    assert stored(programs) == ids(events[:12] + events[13:])
    programs.roost("check", "--deep")


def test_the_daemon_mends_damage_and_fetches_the_loss(programs):
    events = notes(FRIEND, 30, since=int(time.time()) - 20 * 86400)
    with Relay(events) as relay:
        flags = ("--no-discovery", "--relay", relay.url, "--follow", FRIEND.pubkey)
        programs.roostd_once(*flags)
        damage(programs, events[12]["content"])

        daemon = programs.roostd(*flags)
        wait_until(lambda: "set aside" in daemon.log, "the repair")
        wait_until(lambda: stored(programs) == ids(events), "the lost note")


def test_missing_indexes_are_rebuilt_at_the_start(programs):
    events = notes(FRIEND, 30)
    programs.roost("import", "-", input=lines(events))
    next(programs.data_dir.glob("generation-*/index.mdb")).unlink()
    assert "indexes are missing" in programs.roost("count", status=1).stderr

    assert ids(programs.roostd().connect().query({})) == ids(events)


def test_damage_that_a_read_meets_is_mended_at_once(programs, daemon):
    events = notes(FRIEND, 30)
    programs.roost("import", "-", input=lines(events))
    wait_for_rest(daemon)
    damage(programs, events[12]["content"])

    assert "damaged at byte" in programs.roost("export", status=1).stderr
    wait_until(lambda: "set aside" in daemon.log, "the repair")
    assert stored(programs) == ids(events[:12] + events[13:])


def test_a_wrong_key_is_mended_at_the_start(programs):
    events = notes(FRIEND, 30)
    programs.roost("import", "-", input=lines(events))
    index = next(programs.data_dir.glob("generation-*/index.mdb"))
    digest = bytes.fromhex(events[3]["id"])[-8:]
    index.write_bytes(index.read_bytes().replace(digest, digest[:7] + bytes([digest[7] ^ 1])))
    lookup = json.dumps({"ids": [events[3]["id"]]})
    assert not stored(programs, lookup)

    daemon = programs.roostd()
    wait_for_rest(daemon)
    assert "since the id index does not match the log" in daemon.log
    assert stored(programs, lookup) == ids(events[3:4])


@pytest.mark.parametrize("junk", [bytes, random.Random(1).randbytes], ids=["zeros", "garbage"])
def test_indexes_that_crash_lmdb_are_mended_by_the_next_run(programs, junk):
    events = notes(FRIEND, 30)
    programs.roost("import", "-", input=lines(events))
    index = next(programs.data_dir.glob("generation-*/index.mdb"))
    meta_pages = 2 * resource.getpagesize()
    index.write_bytes(index.read_bytes()[:meta_pages] + junk(index.stat().st_size - meta_pages))

    command = [ROOST, "--data-dir", programs.data_dir, "count"]
    failed = subprocess.run(command, capture_output=True, text=True, env=programs.env)
    assert failed.returncode != 0 and "`roost reindex`" in failed.stderr
    assert ids(programs.roostd().connect().query({})) == ids(events)
    assert not (programs.data_dir / "damage.seen").exists()


def test_a_crash_has_the_indexes_rebuilt(programs, daemon):
    daemon.process.send_signal(signal.SIGABRT)
    assert daemon.process.wait() != 0
    daemon.kill()
    assert "Roost has crashed" in daemon.log
    assert "repairing the store" in programs.roostd().log


def test_a_damaged_user_state_is_named(programs):
    programs.roost("kv", "set", "script", "cursor", "7")
    (programs.data_dir / "state" / "data.mdb").write_bytes(b"garbage" * 5000)
    assert "user state is damaged" in programs.roostd_once(status=1).log


def test_a_second_daemon_exits(programs, daemon):
    second = programs.roostd(wait=False)
    assert second.wait() == 1
    assert "already writing" in second.log
    assert daemon.status()["pid"] == daemon.process.pid


@pytest.fixture
def small_disk(tmp_path):
    """A file system of 8 MiB, which exists only in the namespace of a helper process."""
    mount_point = tmp_path / "disk"
    mount_point.mkdir()
    script = 'mount -t tmpfs -o size=8m none "$0" && echo ready && read line'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, mount_point]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if holder.stdout.readline() != b"ready\n":
            pytest.skip("mount namespaces are not allowed here")
        yield pathlib.Path(f"/proc/{holder.pid}/root{mount_point}")


def fill(disk):
    with open(disk / "ballast", "wb", buffering=0) as file, pytest.raises(OSError):
        while True:
            file.write(bytes(65536))
    return disk / "ballast"


def test_import_onto_a_full_disk(programs, small_disk):
    data_dir, early = small_disk / "store", notes(FRIEND, 10)
    programs.roost("import", "-", input=lines(early), data_dir=data_dir)
    too_much = lines(notes(STRANGER, 1200, size=8000))
    failed = programs.roost("import", "-", input=too_much, data_dir=data_dir, status=1)

    assert "No space left on device" in failed.stderr
    assert ids(early) <= stored(programs, data_dir=data_dir)
    programs.roost("check", data_dir=data_dir)
    assert "is free" in programs.roost("compact", data_dir=data_dir, status=1).stderr


def test_starting_and_reading_on_a_full_disk(small_disk, programs):
    data_dir, events = small_disk / "store", notes(FRIEND, 10)
    programs.roost("import", "-", input=lines(events), data_dir=data_dir)
    (data_dir / "damage.seen").touch()
    fill(small_disk)

    assert stored(programs, data_dir=data_dir) == ids(events)
    daemon = programs.roostd(data_dir=data_dir)
    assert ids(daemon.connect().query({})) == ids(events)
    daemon.stop()

    next(data_dir.glob("generation-*/index.mdb-lock")).unlink()
    fill(small_disk)
    assert "No space left" in programs.roost("count", data_dir=data_dir, status=1).stderr


def test_the_daemon_outlasts_a_full_disk(small_disk, programs):
    data_dir, now = small_disk / "store", int(time.time())
    early, refused, pulled = notes(FRIEND, 3, size=9000, since=now - 10)
    with Relay([early]) as relay:
        flags = ("--no-discovery", "--relay", relay.url, "--follow", FRIEND.pubkey)
        daemon = programs.roostd(*flags, data_dir=data_dir)
        client = daemon.connect()
        wait_until(lambda: client.count({}) == 1, "the first note")

        ballast = fill(small_disk)
        accepted, reason = client.offer(refused)
        assert not accepted and "No space left on device" in reason
        assert not client.offer(refused)[0]
        relay.publish(pulled)
        assert client.query({}) == [early]
        assert "No space left" in daemon.status()["ingest"]["write_error"]

        ballast.unlink()
        wait_until(lambda: client.count({"ids": [pulled["id"]]}) == 1, "ingest to resume")
        assert client.offer(refused)[0]
        daemon.stop()
    programs.roost("check", data_dir=data_dir)
