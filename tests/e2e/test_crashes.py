"""kill -9 at seeded moments: what was acknowledged is there, and `roost check` is clean."""

import functools
import json
import random
import signal
import subprocess
import threading
import time

import pytest

from support import nostr
from support.programs import LONG, ROOST

KILLS_EACH = 50 if LONG else 5
EVENTS = 3000


@functools.cache
def events():
    """Notes, with profiles that replace one another so that there is something to compact."""
    keys = [nostr.Key(f"writer {number}") for number in range(20)]
    return [
        keys[i % 20].event(0 if i % 7 == 0 else 1, f"{i} " + "words " * 60, [["t", str(i % 50)]], i)
        for i in range(EVENTS)
    ]


def note_ids(some):
    return {event["id"] for event in some if event["kind"] == 1}


def assert_whole(programs, acknowledged, data_dir):
    """Before any recovery, as a reader finds it, and again after a writer has opened it."""
    for _ in range(2):
        exported = programs.roost("export", data_dir=data_dir).stdout.splitlines()
        assert acknowledged <= {json.loads(line)["id"] for line in exported}
        programs.roost("check", data_dir=data_dir)
        programs.roost("import", "-", input="", data_dir=data_dir)
    assert not list(data_dir.glob("damaged-*")) + list(data_dir.glob("unfinished-*"))
    assert len(list(data_dir.glob("generation-*"))) == 1


def write_backup(path, some):
    path.write_text("".join(nostr.dumps(event) + "\n" for event in some))
    return path


def kill_until_enough(attempt):
    """attempt(number, delay) returns whether the kill landed; a miss shortens the delays."""
    chance, longest, kills = random.Random(1), 0.15, 0
    for number in range(KILLS_EACH * 20):
        if attempt(number, chance.uniform(0, longest)):
            kills += 1
            longest *= 1.1
        else:
            longest *= 0.7
        if kills == KILLS_EACH:
            return
    pytest.fail("the work was always over before the kill")


def test_import(programs, tmp_path):
    first = write_backup(tmp_path / "first.jsonl", events()[:300])
    rest = write_backup(tmp_path / "rest.jsonl", events()[300:])

    def attempt(number, delay):
        data_dir = tmp_path / f"store-{number}"
        programs.roost("import", first, data_dir=data_dir)
        command = [ROOST, "--data-dir", data_dir, "import", rest]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=programs.env) as process:
            time.sleep(delay)
            process.kill()
        killed = process.returncode == -signal.SIGKILL
        assert_whole(programs, note_ids(events()[:300] if killed else events()), data_dir)
        return killed

    kill_until_enough(attempt)


def publish_until_cut(client, some, acknowledged):
    """Returns whether the daemon went before all were acknowledged."""
    try:
        for start in range(0, len(some), 10):
            for event in some[start:start + 10]:
                client.send("EVENT", event)
            for event in some[start:start + 10]:
                answer = client.receive()
                if answer is None:
                    return True
                assert answer[:3] == ["OK", event["id"], True]
                acknowledged |= note_ids([event])
    except (ConnectionError, json.JSONDecodeError):
        return True
    return False


def repeat_until_cut(client, command):
    try:
        while True:
            client.send("ROOST", "chore", command, {})
            if client.receive() is None:
                return
    except (ConnectionError, json.JSONDecodeError):
        pass


@pytest.mark.parametrize("chore", [None, "compact", "reindex"])
def test_live_ingest(programs, tmp_path, chore):
    """With a chore, the daemon does that over and over while it takes the events."""
    first = write_backup(tmp_path / "first.jsonl", events()[:1000])

    def attempt(number, delay):
        data_dir = tmp_path / f"store-{number}"
        programs.roost("import", first, data_dir=data_dir)
        acknowledged = note_ids(events()[:1000])
        daemon = programs.roostd(data_dir=data_dir)
        client = daemon.connect()
        threads = [threading.Timer(delay, daemon.process.kill)]
        if chore:
            threads += [threading.Thread(target=repeat_until_cut, args=(daemon.connect(), chore))]
        for thread in threads:
            thread.start()
        killed = publish_until_cut(client, events()[1000:], acknowledged)
        for thread in threads:
            thread.join()
        daemon.kill()
        assert_whole(programs, acknowledged, data_dir)
        return killed

    kill_until_enough(attempt)
