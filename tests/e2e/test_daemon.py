"""roostd as a process: its places, its settings, its commands and its end."""

import array
import os
import signal
import socket
import stat
import subprocess

import pytest

from support import nostr
from support.clients import Refused, UnixClient
from support.nostr import Key
from support.programs import ROOSTD, TIMEOUT, wait_until
from support.relay import Relay

ALICE, BOB = Key("alice"), Key("bob")
NSEC = nostr.bech32("nsec", ALICE.secret)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_default_places_are_private(programs, tmp_path):
    names = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR")
    places = {name: tmp_path / name for name in names}
    env = {name: str(path) for name, path in places.items()}
    process = subprocess.Popen([ROOSTD, "--offline"], env={**programs.env, **env}, umask=0)
    try:
        path = places["XDG_RUNTIME_DIR"] / "roost" / "roostd.sock"
        wait_until(path.exists)
        programs.roost("config", "set", "history", "7", env={**env, "ROOST_DATA_DIR": ""}, umask=0)
        client = UnixClient(path)
        client.publish(ALICE.event())
        assert (places["XDG_CONFIG_HOME"] / "roost" / "roost.conf").exists()
        for place in places.values():
            assert list(place.rglob("*/*"))
            for item in place.rglob("*"):
                assert mode(item) == (0o700 if item.is_dir() else 0o600), item
        assert client.call("stop") == {}
        assert process.wait(TIMEOUT) == 0 and not path.exists()
    finally:
        process.kill()


def test_a_folder_too_long_for_a_socket_address(programs, tmp_path):
    folder = tmp_path / ("long " * 40) / ("é" * 100)
    daemon = programs.roostd(data_dir=folder)
    programs.roost("import", "-", input=nostr.dumps(ALICE.event()), data_dir=folder)
    assert daemon.status()["ingest"]["added"] == 1


def test_a_second_daemon_leaves_the_first_alone_and_a_killed_one_is_replaced(programs):
    first = programs.roostd()
    second = programs.roostd(wait=False)
    assert second.wait() == 1 and "another" in second.log
    first.connect().publish(ALICE.event())
    first.kill()
    assert programs.roostd().connect().count({}) == 1


def test_readiness_and_stopping_are_announced_to_systemd(programs):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("")
        manager.settimeout(TIMEOUT)
        name = "@" + manager.getsockname()[1:].decode()
        daemon = programs.roostd(wait=False, env={"NOTIFY_SOCKET": name})
        assert manager.recv(100) == b"READY=1"
        assert daemon.status()["pid"] == daemon.process.pid
        daemon.stop()
        assert manager.recv(100) == b"STOPPING=1"


def test_sigterm_answers_for_what_it_has_taken(programs):
    daemon = programs.roostd()
    client = daemon.connect()
    for number in range(300):
        client.send("EVENT", ALICE.event(1, str(number)))
    answers = [client.receive()]
    daemon.process.send_signal(signal.SIGTERM)
    answers += iter(client.receive, None)
    assert daemon.wait() == 0
    assert int(programs.roost("count").stdout) == len(answers)


@pytest.mark.parametrize("flags, cause", [
    (["--history", "soon"], "--history: 'soon'"),
    (["--history", "1", "--history", "2"], "one value"),
    (["--listen", "example.invalid:80"], "--listen"),
    (["--mirror", '{"kinds":"1"}'], "kinds"),
    (["--max-size", "1G"], "--max-size"),
    (["--account", NSEC], "secret key"),
    ([NSEC], "secret key"),
    (["extra"], "extra"),
])
def test_wrong_usage(programs, flags, cause):
    daemon = programs.roostd(*flags, wait=False)
    assert daemon.wait() == 2
    assert cause in daemon.log and NSEC[5:] not in daemon.log
    assert not list(programs.data_dir.iterdir())


def test_a_faulty_file_stops_the_start(programs):
    programs.configure(f"# mine\naccount = {NSEC}\n")
    daemon = programs.roostd(wait=False)
    assert daemon.wait() == 1
    assert "roost.conf:2: account: " in daemon.log and NSEC[5:] not in daemon.log


def test_changed_settings_take_effect_and_bad_ones_do_not(programs):
    daemon = programs.roostd()
    programs.configure(f"account = {ALICE.npub}\nlisten = 0\n")
    wait_until(lambda: daemon.status()["account"] == ALICE.pubkey)
    client = daemon.websocket()

    programs.configure(f"account = {BOB.npub}\nhistroy = 7\n")
    with pytest.raises(Refused, match="roost.conf:2: there is no setting 'histroy'"):
        daemon.call("reload")
    status = daemon.status()
    assert status["account"] == ALICE.pubkey and "histroy" in status["settings_error"]
    assert client.count({}) == 0

    replacement = programs.data_dir / "new"
    replacement.write_text(f"account = {BOB.npub}\n")
    replacement.rename(programs.data_dir / "roost.conf")
    assert client.receive() is None
    status = daemon.status()
    assert (status["account"], status["listener"]) == (BOB.pubkey, None)
    assert "settings_error" not in status

    # Removing the file is what some editors do on the way, so it takes a signal to count.
    (programs.data_dir / "roost.conf").unlink()
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: daemon.status()["account"] is None)


def test_flags_override_the_file_and_reach_the_views(programs):
    programs.configure(f"follow = {ALICE.npub}\nlog-level = debug\n")
    daemon = programs.roostd("--follow", BOB.npub, "--log-level", "warning")
    client = daemon.connect()
    client.publish(ALICE.event(1, "alice's"), BOB.event(1, "bob's"))
    assert client.call("reload") == {}
    assert [item["event"]["content"] for item in client.call("feed")["items"]] == ["bob's"]
    shown = programs.roost("feed").stdout
    assert "bob's" in shown and "alice's" not in shown
    daemon.stop()
    assert daemon.log == ""
    assert "bob's" in programs.roost("feed").stdout


def test_commands_keep_their_order_and_name_what_is_wrong(daemon):
    client = daemon.connect()
    for number in range(20):
        client.send("ROOST", str(number), "kv", {"op": "incr", "namespace": "n", "key": "k"})
    assert [client.receive() for _ in range(20)] == [
        ["ROOST", str(number), {"value": number + 1}] for number in range(20)]

    for command, arguments, cause in [("dance", {}, "^unsupported: .*dance"),
                                      ("feed", {"limit": "x"}, "^invalid: .*limit"),
                                      ("stop", {"now": 1}, "^invalid: .*now"),
                                      ("import", {}, "^invalid: .*descriptor")]:
        with pytest.raises(Refused, match=cause):
            client.call(command, **arguments)


def test_an_import_ends_with_its_client(daemon):
    client, (reading, writing) = daemon.connect(), os.pipe()
    client.socket.sendmsg([b'["ROOST","s","status"]\n["ROOST","i","import"]\n'],
                          [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [reading]))])
    os.close(reading)
    assert client.receive()[:2] == ["ROOST", "s"]
    os.write(writing, nostr.dumps(ALICE.event()).encode() + b"\n")
    watcher = daemon.connect()
    wait_until(lambda: watcher.count({}) == 1)
    client.close()

    def is_broken():
        try:
            os.write(writing, b"\n")
        except BrokenPipeError:
            return True

    wait_until(is_broken, "the daemon to close the pipe")
    os.close(writing)


@pytest.mark.parametrize("read_through", [False, True])
def test_only_read_through_goes_upstream_and_writes_never_do(programs, read_through):
    missing, profile = BOB.event(1, "missing"), BOB.event(0, "{}")
    with Relay([missing, profile]) as relay:
        daemon = programs.roostd("--listen", 0, "--relay", relay.url, "--no-discovery",
                                 *["--read-through"] * read_through)
        client = daemon.websocket()
        client.publish(ALICE.event(1, "for this cache only"))
        filters = {"ids": [missing["id"]]}, {"kinds": [0], "authors": [BOB.pubkey]}
        assert client.subscribe("s", *filters) == []

        if read_through:
            assert sorted((client.receive()[2] for _ in filters), key=nostr.order) == sorted(
                [missing, profile], key=nostr.order)
        else:
            daemon.call("fetch-event", id=ALICE.event(1, "absent")["id"])
            assert relay.requests and relay.sent == []
        assert relay.published == []
