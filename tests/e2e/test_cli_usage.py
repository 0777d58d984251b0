"""The frame of roost: help, wrong usage, secrets, and its manual and completions."""

import re
import subprocess

import pytest

from support import cli, nostr
from support.programs import ROOST, SOURCE

NSEC = nostr.bech32("nsec", nostr.Key("alice").secret)


def commands(programs):
    return re.findall(r"^  ([a-z][a-z-]*) ", programs.roost("--help").stdout, re.M)


def test_every_command_and_option_is_explained(programs):
    page = (SOURCE / "data/cli/roost.1").read_text().replace("\\-", "-")
    manual = (SOURCE / "docs/cli.md").read_text()
    assert len(commands(programs)) > 20
    for command in commands(programs):
        text = programs.roost("help", command).stdout
        assert text.startswith(f"Usage: roost {command}")
        assert max(map(len, text.split("\n"))) <= 80, text
        assert re.search(rf"^\.B[IR]? {command}\b", page, re.M), command
        assert f"`{command}" in manual
        for option in re.findall(r"^  (?:-., |    )(--[a-z-]+)", text, re.M):
            assert option in page


@pytest.mark.parametrize("arguments, cause", [
    ([], "a command is needed"),
    (["fede"], '"fede"'),
    (["feed", "--colour"], "--colour"),
    (["feed", "-l"], "needs a value"),
    (["feed", "-l", "-1"], "--limit"),
    (["feed", "extra"], "too many"),
    (["thread"], "too few"),
    (["thread", "note1typo"], "note"),
    (["search", "from:nobody"], "from:"),
    (["status", "--data-dir", ""], "--data-dir"),
    (["req", "-k", "65536"], "--kind"),
    (["req", "-a", "abc"], "--author"),
    (["req", "-a", nostr.note("0" * 64)], "names an event"),
    (["req", "-t", "title=x"], "one letter"),
    (["req", "-s", "01/02/2024"], "--since"),
    (["req", "-d", "\udcff"], "UTF-8"),
    (["req", "{kinds:[1]}"], "JSON"),
    (["req", '{"since":1.5}'], '"since"'),
    (["req", '{"kinds":"1"}', "-k", "1"], '"kinds"'),
    (["req", "-"], "standard input"),
    (["req", "--search", "re:invent"], "no words"),
    (["prune", "--yes", "-k", "1", "--search", ""], "no words"),
    (["prune", "--yes", '{"search":"re:invent"}'], "no words"),
    (["req", *["{}"] * 65], "64 filters"),
    (["req", "--after", "0", "--stream", "-l", "1"], "skip"),
    (["config", "get", "colour"], "colour"),
    (["config", "set", "history", "long"], "history"),
    (["config", "set", "proxy", ""], "empty"),
    (["relay", "add", "https://relay.invalid"], "relay"),
    (["mute", "bitcoin"], "--word"),
    (["kv", "set", "a", "b"], "value"),
])
def test_wrong_usage(programs, arguments, cause):
    result = programs.roost(*arguments, status=2)
    assert (result.stdout, list(programs.data_dir.iterdir())) == ("", [])
    assert cause in result.stderr and "--help" in result.stderr


@pytest.mark.parametrize("arguments", [
    [NSEC], ["account", NSEC], ["follow", "nostr:" + NSEC], ["req", "-a" + NSEC],
    ["req", "--authro=" + NSEC], ["search", "from:" + NSEC], ["import", NSEC],
    ["config", "set", "account", NSEC[:-1]], ["kv", "set", "a", "b", NSEC], ["req", "-"],
])
def test_a_secret_key_is_neither_echoed_nor_stored(programs, arguments):
    result = programs.roost(*arguments, status=2, input=f'{{"authors":["{NSEC}"]}}')
    assert "secret key" in result.stderr
    assert NSEC[5:20] not in result.stdout + result.stderr
    assert list(programs.data_dir.iterdir()) == []


def test_reading_an_absent_store_creates_nothing(programs):
    absent = programs.scratch / "absent"
    for command, output in ("count", "0\n"), ("req", ""), ("feed", ""), ("follow", ""):
        assert programs.roost(command, "--data-dir", absent).stdout == output
    assert not absent.exists()


def test_output_that_cannot_be_written_is_a_failure(programs):
    with open("/dev/full", "w") as full, cli.started(programs, "count", stdout=full) as process:
        assert process.wait() == 1
        assert b"No space left" in process.stderr.read()


def test_no_network_library_slows_the_start():
    needed = subprocess.check_output(["readelf", "--dynamic", ROOST], text=True)
    assert "liblmdb" in needed
    assert "libcurl" not in needed and "libwebsockets" not in needed


@pytest.mark.parametrize("words, expected", [
    (["unf"], ["unfollow"]),
    (["--data-dir", "d", "req", "--st"], ["--stream"]),
    (["count", "-e"], ["-e"]),
    (["kv", "pu"], ["push", "pull"]),
    (["config", "set", "max-"], ["max-size", "max-media-size"]),
])
def test_bash_completion(programs, words, expected):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _roost "$1" "${@: -1}" "${@: -2:1}"; printf "%s " "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, SOURCE / "data/cli/roost.bash", ROOST, *words]
    assert subprocess.check_output(command, text=True, env=programs.env).split() == expected
