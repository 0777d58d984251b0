"""roost req, count and export."""

import json
import select
import time

import pytest

from support import cli, nostr
from support.programs import Programs, wait_until

ALICE, BOB = nostr.Key("alice"), nostr.Key("bob")
DAY = 1709942400  # 2024-03-09T00:00:00Z

ROOT = ALICE.event(1, "École", [["t", "a=b"]], DAY - 1)
REPLY = BOB.event(1, "reply", [["e", ROOT["id"]], ["p", ALICE.pubkey]], DAY)
LIKE = BOB.event(7, "+", [["e", ROOT["id"]]], DAY + 86399)
ARTICLE = ALICE.event(30023, "long", [["d", "a:b"]], DAY + 86400)
UNNAMED = ALICE.event(30023, "no d tag", [], DAY + 86401)
COMMENT = BOB.event(1111, "hm", [["a", f"30023:{ALICE.pubkey}:a:b"]], int(time.time()) - 7200)
EVENTS = [ROOT, REPLY, LIKE, ARTICLE, UNNAMED, COMMENT]
NADDR = nostr.naddr(30023, ALICE.pubkey, "a:b")


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    programs = Programs(tmp_path_factory.mktemp("filled"))
    programs.env["TZ"] = "UTC"
    cli.store(programs, *EVENTS)
    return programs


@pytest.mark.parametrize("arguments, expected", [
    ([], EVENTS),
    (["-k1", "--kind=7"], [ROOT, REPLY, LIKE]),
    (["-k", "1,7", "-l", "1"], [LIKE]),
    (["-k", "Reaction,comments", "-k", "follow-list"], [LIKE, COMMENT]),
    (["-l", "0"], []),
    (["-a", BOB.npub, "-k", "1"], [REPLY]),
    (["-a", "nostr:" + nostr.nprofile(ALICE.pubkey), "-a", BOB.pubkey.upper()], EVENTS),
    (["-a", NADDR], [COMMENT]),
    (["-i", nostr.note(ROOT["id"]), "-i", nostr.nevent(LIKE["id"]), "-i", NADDR],
     [ROOT, LIKE, ARTICLE]),
    (["-i", nostr.naddr(30023, ALICE.pubkey, "")], [UNNAMED]),
    (["-i", nostr.naddr(30023, BOB.pubkey, "a:b")], []),
    (["-e", nostr.note(ROOT["id"])], [REPLY, LIKE]),
    (["-e", ROOT["id"], "-p", ALICE.npub], [REPLY]),
    (["-e", NADDR], [COMMENT]),
    (["-d", "a:b"], [ARTICLE]),
    (["-t", "t=a=b"], [ROOT]),
    (["-t", "p=" + ALICE.npub], [REPLY]),
    (["-t", "a=" + NADDR], [COMMENT]),
    (["-s", DAY, "-u", DAY], [REPLY]),
    (["-s", "2024-03-09", "-u", "2024-03-09"], [REPLY, LIKE]),
    (["-s", "3d"], [COMMENT]),
    (["-s", "1h"], []),
    (["--search", "ecole"], [ROOT]),
    (['{"kinds":[7]}', '{"kinds":[1,7],"limit":2}'], [LIKE, REPLY]),
    (['{"kinds":[7]}', "-k", "1111"], [LIKE, COMMENT]),
    ([json.dumps({"authors": [BOB.npub], "#e": [nostr.note(ROOT["id"])]})], [REPLY, LIKE]),
    (['["REQ","a",{"kinds":[7]},{"kinds":[1111]}]'], [LIKE, COMMENT]),
    ([NADDR, nostr.note(ROOT["id"])], [ARTICLE, ROOT]),
    ([ALICE.npub, "-k", "1"], [ROOT]),
    (['{"authors":[]}'], []),
])
def test_filters(filled, arguments, expected):
    assert cli.objects(filled, "req", *arguments) == sorted(expected, key=nostr.order)
    assert filled.roost("count", *arguments).stdout == f"{len(expected)}\n"


def test_filters_from_standard_input(filled):
    text = '\ufeff{"kinds":[7]}\r\n\r\n' + NADDR
    assert cli.objects(filled, "export", "-", input=text) == [ARTICLE, LIKE]
    as_jq_prints = "".join(json.dumps({"ids": [e["id"]]}, indent=2) + "\n" for e in (LIKE, ARTICLE))
    assert cli.objects(filled, "export", "-", input=as_jq_prints) == [ARTICLE, LIKE]


def test_explain_stays_out_of_the_results(filled):
    result = filled.roost("req", "-k", "7", "--explain")
    assert json.loads(result.stdout) == LIKE
    assert "index" in result.stderr and "1 found" in result.stderr


def test_resuming_misses_and_repeats_nothing(filled):
    position, seen = 0, []
    for _ in range(3):
        result = filled.roost("req", "-a", BOB.npub, "--after", position, "-l", 2)
        seen += map(json.loads, result.stdout.splitlines())
        position = int(result.stderr.split()[-1])
    assert (seen, position) == ([REPLY, LIKE, COMMENT], 6)
    assert cli.objects(filled, "req", "--after", 5, "--arrival") == [{**COMMENT, "arrival": 6}]
    assert "another store" in filled.roost("req", "--after", 7, status=1).stderr


@pytest.mark.parametrize("flags", [[], ["--after", 0]])
def test_stream_goes_on_until_its_reader_leaves(programs, flags):
    cli.store(programs, ROOT)
    with cli.started(programs, "req", "-k", "1", "--stream", *flags) as process:
        assert json.loads(process.stdout.readline()) == ROOT
        cli.store(programs, LIKE, ROOT, REPLY)
        assert json.loads(process.stdout.readline()) == REPLY

        programs.roost("compact")
        old = ALICE.event(1, "dated long before the others", created_at=1000)
        programs.roostd().connect().publish(old)
        assert json.loads(process.stdout.readline()) == old

        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("flags", [[], ["-k", "20001"]])
def test_stream_has_the_ephemeral_events_of_a_daemon_that_starts_later(programs, flags):
    wanted, other = ALICE.event(20001, "typing"), BOB.event(20001, "typing")
    with cli.started(programs, "req", "--stream", "--arrival", "-a", ALICE.npub, *flags) as process:
        client = programs.roostd().connect()

        def is_heard():
            client.publish(other)
            client.publish(wanted)
            return select.select([process.stdout], [], [], 0)[0]

        wait_until(is_heard)
        assert json.loads(process.stdout.readline()) == {**wanted, "arrival": 0}


def test_export_keeps_what_is_replaced_while_it_runs(programs):
    notes = [ALICE.event(1, "word " * 20000, created_at=DAY + n) for n in range(20, 0, -1)]
    cli.store(programs, *notes, ALICE.event(3, "old", created_at=1))
    with cli.started(programs, "export") as process:
        first = process.stdout.readline()  # and the full pipe holds it up
        newer = ALICE.event(3, "new", created_at=DAY + 100)
        cli.store(programs, newer, BOB.event(1, "too late", created_at=2))
        assert [json.loads(line) for line in [first, *process.stdout]] == [*notes, newer]


def test_no_hidden_limit_and_a_closed_pipe_is_quiet(programs):
    notes = [ALICE.event(1, f"{n} " + "word " * 60, created_at=DAY + n // 7) for n in range(1500)]
    cli.store(programs, *notes)
    notes.sort(key=nostr.order)
    assert cli.objects(programs, "export") == notes
    assert [item["event"] for item in cli.objects(programs, "feed", "--json")] == notes
    assert len(cli.objects(programs, "req", "--after", 0)) == len(notes)

    for command in ["export"], ["req", "--after", 0], ["req", "--stream"], ["search", "word"]:
        with cli.started(programs, *command) as process:
            assert process.stdout.readline()
            process.stdout.close()
            assert (process.wait(), process.stderr.read()) == (0, b"")
