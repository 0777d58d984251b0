"""roost import, by itself and through the daemon."""

import gzip
import json
import os
import resource
import subprocess

import pytest

from support import cli, nostr
from support.programs import LONG, TEST_DATA, wait_until

ALICE = nostr.Key("alice")
NOTES = [ALICE.event(1, text, [["t", "]},"]], 300 - n)
         for n, text in enumerate(["a&b<c>/ñ🍕", 'line\n"two" }', "写真\u2028"])]
NOTHING = dict.fromkeys(
    ["new", "duplicate", "superseded", "deleted", "expired", "ephemeral", "rejected"], 0)


@pytest.fixture(params=["alone", "daemon"])
def either(request, programs):
    if request.param == "daemon":
        programs.roostd()
    return programs


def run_import(programs, data, status=0, **options):
    """The counts that are not 0, and the messages."""
    path = programs.scratch / "backup (2).json"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    result = programs.roost("import", "--json", path, status=status, **options)
    summary = json.loads(result.stdout)
    assert summary.keys() == NOTHING.keys()
    return {name: count for name, count in summary.items() if count}, result.stderr


def test_every_form_of_backup_holds_the_same_events(either):
    messages = [["NOTICE", "hi"], *(["EVENT", "s", note] for note in NOTES), ["EOSE", "s"]]
    forms = [
        cli.as_lines(NOTES).rstrip("\n"),
        json.dumps(NOTES).replace("/", "\\/"),
        json.dumps(NOTES, indent=2, ensure_ascii=False),
        f"const data = {json.dumps(NOTES, indent=4)};\n",
        cli.as_lines(messages),
    ]
    assert run_import(either, forms[0]) == ({"new": 3}, "")
    for form in forms:
        assert run_import(either, form) == ({"duplicate": 3}, "")
        assert run_import(either, "\ufeff" + form.replace("\n", "\r\n")) == ({"duplicate": 3}, "")
    assert cli.objects(either, "export") == NOTES


def test_bad_lines_are_reported_and_the_rest_is_kept(either):
    lines = [
        nostr.dumps({**NOTES[0], "content": "a forgery that comes first"}),
        nostr.dumps(NOTES[0]),
        nostr.dumps(NOTES[1])[:150],
        nostr.dumps(ALICE.event(1, "x" * (1 << 20), created_at=5)),
        nostr.dumps(nostr.forge(NOTES[1])),
        nostr.dumps(ALICE.event(1, "from 2048", created_at=2461449600)),
        nostr.dumps({**NOTES[1], "tags": [1]}),
        nostr.dumps(NOTES[2]),
    ]
    summary, messages = run_import(either, "\n".join(lines), status=1)
    assert summary == {"new": 2, "rejected": 6}
    reported = [line.split(": ", 2)[1:] for line in messages.splitlines()[:-1]]
    causes = {1: "id", 3: "", 4: "1 MiB", 5: "signature", 6: "future", 7: "tags"}
    assert [place for place, _ in reported] == [f"line {number}" for number in causes]
    for (_, reason), cause in zip(reported, causes.values()):
        assert cause in reason
    assert cli.objects(either, "export") == [NOTES[0], NOTES[2]]


def test_events_that_the_rules_hide_are_only_counted(either):
    kept = [ALICE.event(5, "", [["e", NOTES[0]["id"]]], 400), ALICE.event(0, "{}", created_at=20)]
    hidden = [NOTES[0], ALICE.event(0, "{}", created_at=10), ALICE.event(20001, created_at=5),
              ALICE.event(1, "", [["expiration", "9"]], 5)]
    result = either.roost("import", "-", input=cli.as_lines(kept + kept[:1] + hidden))
    assert (result.stdout, result.stderr) == (
        "2 new, 1 duplicate, 1 superseded, 1 deleted, 1 expired, 1 ephemeral, 0 rejected\n", "")
    assert cli.objects(either, "export") == kept


def test_typed_on_a_terminal(either):
    shown = cli.on_terminal(either, "import", "-", typed=json.dumps(NOTES[0]) + "\n\x04")
    assert shown.endswith(" 0 rejected\n") and "1 new" in shown


def test_progress_is_shown_on_a_terminal_and_then_erased(either):
    screen, tty = os.openpty()
    with cli.started(either, "import", "-", stdin=subprocess.PIPE, stderr=tty) as process:
        os.close(tty)
        os.set_blocking(screen, False)
        shown = bytearray()

        def feed_and_look():
            process.stdin.write(cli.as_lines(NOTES).encode())
            process.stdin.flush()
            shown.extend(terminal.read() or b"")
            return b"a second" in shown

        with open(screen, "rb", buffering=0) as terminal:
            wait_until(feed_and_look, "the progress line")
            process.stdin.close()
            assert process.stdout.read().startswith(b"3 new, ")
            assert terminal.read(1 << 16).endswith(b"\r\x1b[K")


def test_a_missing_file_stops_all_before_it_begins(programs):
    good = programs.scratch / "good"
    good.write_text(cli.as_lines(NOTES))
    for bad, cause in ("absent", "No such file"), (programs.scratch, "Is a directory"):
        assert cause in programs.roost("import", good, bad, status=1).stderr
    assert programs.roost("count").stdout == "0\n"
    assert programs.roost("import", good, good).stdout.startswith("3 new, 3 duplicate")


def test_an_empty_file_is_pointed_out(programs):
    summary, messages = run_import(programs, "")
    assert summary == {} and "holds no events" in messages


def test_a_compressed_file_is_named_as_such(programs):
    data = gzip.compress(cli.as_lines(NOTES).encode())
    (programs.scratch / "backup.gz").write_bytes(data)
    result = programs.roost("import", programs.scratch / "backup.gz", status=None)
    assert result.stdout.startswith("3 new") or (result.returncode == 1 and "gzip" in result.stderr)


def test_it_waits_for_another_import(programs):
    with cli.started(programs, "import", "-", stdin=subprocess.PIPE) as first:
        wait_until(lambda: cli.objects(programs, "status", "--json")[0]["store"]["index_bytes"])
        with cli.started(programs, "import", "-", stdin=subprocess.PIPE) as second:
            assert b"Waiting" in second.stderr.readline()
            assert first.communicate(cli.as_lines(NOTES[:1]).encode())[0].startswith(b"1 new")
            assert second.communicate(cli.as_lines(NOTES).encode())[0].startswith(b"2 new")


def test_many_events_onto_a_full_disk_and_then_with_room(programs):
    count = 100_000 if LONG else 3000
    many = [ALICE.event(1, f"note {n}", created_at=1000 + n) for n in range(count)]
    cli.store(programs, *NOTES)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    result = programs.roost("import", "-", input=cli.as_lines(many), status=1,
                            preexec_fn=limit_files)
    assert result.stdout == "" and "File too large" in result.stderr
    assert cli.objects(programs, "export", "-u", 999) == NOTES
    programs.roost("check")

    summary, _ = run_import(programs, cli.as_lines(many))
    assert summary["new"] + summary.get("duplicate", 0) == count
    assert cli.objects(programs, "export") == many[::-1] + NOTES


def assert_export_imports_whole(programs):
    exported, other = programs.roost("export").stdout, programs.scratch / "other"
    summary, _ = run_import(programs, exported, data_dir=other)
    assert summary == {"new": exported.count("\n")}
    assert programs.roost("export", data_dir=other).stdout == exported


def test_awkward_events_survive_export_and_import(programs):
    people = [["p", f"{n:064x}"] for n in range(12000)]
    events = [
        ALICE.event(1, "a\0b\x01\x1b\x7f\x9b\u202e", [["t", "a\0b"], [], ["t"]], 9),
        ALICE.event(3, "", people, 8),
        ALICE.event(30023, "", [["d", "d" * 4999 + "a"]], 7),
        ALICE.event(30023, "", [["d", "d" * 4999 + "b"]], 6),
        ALICE.event(1, "", [["e", "AB" * 32]], 0),
    ]
    cli.store(programs, *events)
    assert cli.objects(programs, "export") == events
    assert cli.objects(programs, "req", "-p", people[-1][1]) == [events[1]]
    assert cli.objects(programs, "req", "-d", "d" * 4999 + "b") == [events[3]]
    assert cli.objects(programs, "req", "-t", "t=a") == []
    assert_export_imports_whole(programs)


def test_real_events_survive_export_and_import(programs):
    path = TEST_DATA / "real-events.jsonl.gz"
    if not path.exists():
        pytest.skip(f"{path} is absent")
    data = gzip.decompress(path.read_bytes())
    given = {event["id"]: event for event in map(json.loads, data.splitlines())}
    run_import(programs, data)

    exported = cli.objects(programs, "export")
    assert len(exported) > 0.9 * len(given)
    for event in exported:
        assert event == {name: given[event["id"]][name] for name in event}
    assert_export_imports_whole(programs)
