"""The commands of roost that change or show lists, settings, status and script state."""

import re

import pytest

from support import cli, nostr
from support.clients import Refused
from support.programs import wait_until
from support.relay import Relay

ALICE, BOB, CAROL = map(nostr.Key, ["alice", "bob", "carol"])


def feed(programs):
    return [item["event"]["content"] for item in cli.objects(programs, "feed", "--json")]


def test_follows_and_mutes_shape_the_feed(programs):
    thread = BOB.event(1, "thread", created_at=1)
    cli.store(programs, thread, ALICE.event(1, "own", created_at=5),
              BOB.event(1, "Good Morning", created_at=4), CAROL.event(1, "carol", created_at=3),
              BOB.event(1, "tagged", [["t", "news"]], 2),
              ALICE.event(3, "", [["p", BOB.pubkey]], 1))
    programs.roost("account", status=1)
    programs.roost("account", ALICE.pubkey)
    assert programs.roost("account").stdout == ALICE.npub + "\n"

    programs.roost("follow", BOB.npub, "npub1typo", CAROL.npub, status=2)
    assert feed(programs) == ["own", "Good Morning", "tagged", "thread"]
    programs.roost("follow", CAROL.npub)
    assert set(programs.roost("follow").stdout.split()) == {BOB.npub, CAROL.npub}

    mutes = [CAROL.npub, nostr.note(thread["id"]), "#news"]
    programs.roost("mute", *mutes)
    programs.roost("mute", "--word", "good morning")
    assert feed(programs) == ["own"]
    assert programs.roost("mute").stdout.splitlines() == [*mutes, '"good morning"']
    programs.roost("unmute", *mutes)
    assert feed(programs) == ["own", "carol", "tagged", "thread"]

    programs.roost("unfollow", CAROL.npub)
    assert "still followed" in programs.roost("unfollow", BOB.npub, status=1).stderr
    assert feed(programs) == ["own", "tagged", "thread"]
    programs.roost("account", "--clear")
    assert "carol" in feed(programs)


def test_config(programs):
    def get(name):
        return programs.roost("config", "get", name).stdout

    programs.configure("# mine\n")
    programs.roost("config", "set", "history", "all")
    assert get("history") == "all\n"
    assert "\nhistory = all\n" in programs.roost("config").stdout
    programs.roost("config", "set", "history")
    assert get("history") == "30\n"
    programs.roost("config", "set", "max-size", "10", "GiB")
    assert get("max-size") == "10 GiB\n"

    programs.roost("config", "add", "follow", BOB.npub, CAROL.npub)
    programs.roost("config", "remove", "follow", BOB.pubkey)
    assert get("follow") == programs.roost("follow").stdout == CAROL.npub + "\n"
    assert "# mine\n" in (programs.data_dir / "roost.conf").read_text()


def test_relays(programs):
    built_in = programs.roost("relay").stdout.split()[-1]
    programs.roost("relay", "remove", built_in)
    assert built_in not in programs.roost("relay").stdout
    programs.roost("relay", "remove", built_in, status=1)

    programs.roost("relay", "add", "wss://a.invalid", "wss://b.invalid")
    programs.roost("relay", "remove", "wss://a.invalid")
    assert programs.roost("config", "get", "relay").stdout == "wss://b.invalid\n"
    assert "a.invalid" not in programs.roost("relay").stdout


def test_a_faulty_settings_file_is_named_and_stops_no_reading(programs):
    cli.store(programs, ALICE.event(1, "hello", created_at=1))
    programs.configure("history = long\n")
    result = programs.roost("feed")
    assert "hello" in result.stdout and "history" in result.stderr
    assert "history" in programs.roost("status").stdout


def test_status_with_and_without_a_daemon(programs):
    cli.store(programs, ALICE.event(1, "a"), ALICE.event(1, "b"), ALICE.event(7, "+"))
    [alone] = cli.objects(programs, "status", "--json")
    assert not alone["running"]
    assert [(k["kind"], k["events"]) for k in alone["store"]["kinds"]] == [(1, 2), (7, 1)]
    assert re.search(r"not running.*\n +1 notes +2 ", programs.roost("status").stdout, re.S)

    daemon = programs.roostd()
    programs.roost("account", ALICE.npub)
    [served] = cli.objects(programs, "status", "--json")
    assert (served["running"], served["account"]) == (True, ALICE.pubkey)
    assert served["store"]["kinds"] == alone["store"]["kinds"]
    assert f"process {daemon.process.pid}" in programs.roost("status").stdout


def test_it_is_said_when_a_flag_of_the_daemon_overrides_a_change(programs):
    programs.roostd("--account", BOB.npub, "--allow-origin", "https://a.invalid")
    assert "--account" in programs.roost("account", ALICE.npub).stderr
    assert "--allow-origin" in programs.roost("allow", "https://b.invalid").stderr
    assert programs.roost("config", "set", "history", "9").stderr == ""


def test_one_command_allows_a_refused_origin(programs, daemon):
    origin = "https://client.invalid"
    with pytest.raises(Refused):
        daemon.websocket(Origin=origin)
    assert re.search(f"roost allow.*\n  {origin} ", programs.roost("status").stdout)

    programs.roost("allow", origin)
    assert daemon.websocket(Origin=origin).query({}) == []
    assert origin not in programs.roost("status").stdout
    programs.roost("allow", "--remove", origin)
    with pytest.raises(Refused):
        daemon.websocket(Origin=origin)


def test_a_running_daemon_takes_up_a_follow_and_says_why(programs):
    with Relay([BOB.event(1, "hello")]) as relay:
        daemon = programs.roostd("--relay", relay.url, "--no-discovery")
        programs.roost("follow", BOB.npub)
        wait_until(lambda: feed(programs) == ["hello"], "the follow's note")

        def why():
            return cli.objects(programs, "why", BOB.npub, "--json")[0]

        wait_until(lambda: why()["relays"][0]["covered"], "a covered span")
        status = programs.roost("status").stdout
        assert re.search(rf"{relay.url} +(live|syncing) +1 +\d+ +100%", status)
        daemon.stop()

    assert not why()["running"]
    assert re.search(rf"{relay.url}\n.*Covered +\S.* to \d", programs.roost("why", BOB.npub).stdout,
                     re.S)


def test_kv(programs):
    def kv(*arguments, status=0):
        return programs.roost("kv", *arguments, status=status).stdout

    assert kv("get", "bot", "text", status=1) == ""
    kv("set", "bot", "text", "-two\nlines\x1b", "--ttl", 3600)
    assert kv("get", "bot", "text") == "-two\nlines\x1b\n"
    assert "expires_at" in kv("get", "bot", "text", "--json")
    assert (kv("incr", "bot", "runs"), kv("incr", "bot", "runs", -5)) == ("1\n", "-4\n")
    kv("incr", "bot", "text", status=1)
    assert kv("incr", "bot", "share", 0.1) == "0.1\n"
    assert kv("incr", "bot", "share", 0.2) == f"{0.1 + 0.2}\n"
    kv("del", "bot", "share")

    kv("set", "bot", "prefs", "dark", "--path", "ui.theme")
    assert kv("get", "bot", "prefs", "--path", "ui") == '{"theme":"dark"}\n'
    assert (kv("push", "bot", "queue", "a"), kv("push", "bot", "queue", "b")) == ("1\n", "2\n")
    assert (kv("pull", "bot", "queue"), kv("pull", "bot", "queue", "b")) == ("a\n", "b\n")
    kv("pull", "bot", "queue", status=1)

    kv("del", "bot", "text")
    kv("del", "bot", "text")
    assert (kv("list"), kv("list", "bot")) == ("bot\n", "prefs\nqueue\nruns\n")
    entries = cli.objects(programs, "kv", "list", "bot", "r", "--json")
    assert entries == [{"key": "runs", "value": "-4"}]
