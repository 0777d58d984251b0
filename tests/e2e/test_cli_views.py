"""What roost shows to people, in a pipe and on a terminal."""

import json
import re
import time
import unicodedata

import pytest

from support import cli, nostr

ALICE, BOB, CAROL = map(nostr.Key, ["alice", "bob", "carol"])
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
HOSTILE = "evil \x1b]0;title\x07\x1b[2J\x1b[8m\x9b31m\r\x08\x7f\0\u202e\u2066\u061c\u2028 end"


def ago(seconds):
    return int(time.time()) - seconds


def profile(key, name, **fields):
    return key.event(0, json.dumps({"name": name, **fields}), created_at=5)


def contents(programs, *arguments):
    return [item["event"]["content"] for item in cli.objects(programs, *arguments, "--json")]


@pytest.fixture
def talk(programs):
    root = ALICE.event(1, f"Flat white, nostr:{BOB.npub}?\n#coffee", [["t", "coffee"]], ago(7300))
    reply = BOB.event(1, "Decaf, white and flat", [["e", root["id"], "", "root"],
                                                   ["p", ALICE.pubkey]], ago(3700))
    cli.store(programs, root, reply, profile(ALICE, "Alice", about="Hi\nthere"),
              profile(BOB, "Bob"), BOB.event(7, "+", [["e", root["id"]]], ago(60)),
              CAROL.event(1, "A stranger", created_at=ago(90000)),
              ALICE.event(3, "", [["p", BOB.pubkey]], 5))
    programs.roost("account", ALICE.npub)
    return root, reply


def test_a_follow_set_by_identifier_or_title(programs, talk):
    tags = [["d", "7f3a"], ["title", "Strangers"], ["p", CAROL.pubkey]]
    cli.store(programs, ALICE.event(30000, "", tags, 5))
    for name in ("7f3a", "Strangers"):
        assert contents(programs, "feed", "--set", name) == ["A stranger"]
    assert '"Strangers"' in programs.roost("feed", "--set", "typo", status=1).stderr


def test_feed_and_thread_for_people(programs, talk):
    root, reply = (nostr.note(event["id"]) for event in talk)
    first = f"Alice · 2h\n  Flat white, @Bob?\n  #coffee\n  1 reply · 1 reaction\n  {root}\n"
    second = f"Bob · 1h · reply to Alice\n  Decaf, white and flat\n  {reply}\n"
    assert programs.roost("feed").stdout == first + "\n"
    assert programs.roost("feed", "--replies").stdout == f"{second}\n{first}\n"
    assert programs.roost("mentions").stdout == second + "\n"
    assert programs.roost("thread", reply).stdout == (
        f"{first}│\n│ Bob · 1h\n│   Decaf, white and flat\n│   {reply}\n")
    assert "not in the store" in programs.roost("thread", "0" * 64, status=1).stderr


def test_other_lists_of_notes(programs, talk):
    root, reply = talk
    programs.roost("bookmark", nostr.nevent(reply["id"]))
    assert contents(programs, "feed", "--bookmarks") == [reply["content"]]
    assert contents(programs, "feed", "--hashtag", "#Coffee") == [root["content"]]
    assert contents(programs, "feed", "--author", CAROL.npub) == ["A stranger"]
    assert contents(programs, "feed", "-r", "-l", 1) == [reply["content"]]


def test_search(programs, talk):
    root, reply = (event["content"] for event in talk)
    assert contents(programs, "search", "FLAT", "whi") == [reply, root]
    assert contents(programs, "search", "flat white") == [reply, root]
    assert contents(programs, "search", '"flat white"') == [root]
    assert contents(programs, "search", "flat white", "coffee") == [root]
    assert contents(programs, "search", "flat", "-decaf", "-l", 5) == [root]
    assert contents(programs, "search", "flat", "-flat white") == [reply]
    assert contents(programs, "search", "flat", "from:" + BOB.npub) == [reply]
    assert "\x1b[1;33mDecaf\x1b[m," in cli.on_terminal(programs, "search", "décaf")


def test_profile_and_people(programs, talk):
    shown = programs.roost("profile").stdout
    assert shown.startswith("Alice\n  Hi\n  there\n")
    assert re.search(r"Follows +1\n", shown) and ALICE.npub in shown and "Flat white" in shown
    [bob] = cli.objects(programs, "profile", BOB.npub, "--json")
    assert (bob["name"], bob["followers"], bob["followed"]) == ("Bob", 1, True)
    assert programs.roost("people", "OB").stdout == f"{BOB.npub}  Bob · followed\n"


def test_reposts_articles_and_warnings(programs):
    warned = BOB.event(1, "the ending", [["content-warning", "spoiler"]], ago(500))
    article = BOB.event(30023, "filler " * 99 + "needle", [["title", "Title"], ["d", "x"]], 9)
    cli.store(programs, article, profile(ALICE, "Alice"),
              ALICE.event(6, json.dumps(warned), [["e", warned["id"]]], ago(10)),
              ALICE.event(6, "", [["e", "ab" * 32]], ago(20)))

    shown = programs.roost("feed").stdout
    assert shown.count("↻ Alice reposted") == 2 and nostr.note("ab" * 32) in shown
    assert "Content warning: spoiler" in shown and "the ending" not in shown
    assert "  Title\n  filler" in shown and "needle" not in shown
    assert "the ending" in programs.roost("feed", "--reveal").stdout
    assert 0 < programs.roost("search", "needle").stdout.split("needle")[0].count("filler") < 20
    whole = programs.roost("thread", nostr.naddr(30023, BOB.pubkey, "x")).stdout
    assert whole.count("filler") == 99


def test_a_terminal_gets_a_page_wrapped_and_in_colour(programs):
    cli.store(programs, *(ALICE.event(1, "word " * 40, created_at=n) for n in range(25)))
    shown = cli.on_terminal(programs, "feed", columns=70)
    assert COLOUR.search(shown) and shown.count("note1") == 20 and "--limit" in shown
    assert max(map(len, COLOUR.sub("", shown).split("\n"))) <= 70
    assert "\x1b" not in cli.on_terminal(programs, "feed", env={"NO_COLOR": "1"})
    assert "\x1b" not in programs.roost("feed").stdout


def assert_harmless(text):
    assert "evil" in text
    for character in text.replace("\n", ""):
        assert unicodedata.category(character) not in ("Cc", "Cf", "Zl"), repr(text)


def test_no_control_character_reaches_the_terminal(programs):
    note = ALICE.event(1, f"{HOSTILE} https://a.invalid/{HOSTILE} #{HOSTILE} nostr:{ALICE.npub}"
                          "\nMallory · now", [["content-warning", HOSTILE]], 9)
    fields = dict.fromkeys(["about", "nip05", "website", "picture", "lud16"], HOSTILE)
    cli.store(programs, note, profile(ALICE, HOSTILE, **fields),
              ALICE.event(6, "", [["e", note["id"]]], 10),
              ALICE.event(30023, HOSTILE, [["title", HOSTILE], ["summary", HOSTILE]], 8))
    typed = HOSTILE.replace("\0", "")
    programs.roost("follow", ALICE.npub)
    programs.roost("kv", "set", "a", typed, typed)

    plain = {"NO_COLOR": "1"}
    for command in (["feed", "--reveal"], ["search", "evil", "--reveal"], ["profile", ALICE.npub],
                    ["thread", note["id"], "--reveal"], ["people", "evil"], ["follow"]):
        assert_harmless(programs.roost(*command).stdout)
        assert_harmless(cli.on_terminal(programs, *command, env=plain))
        assert_harmless(cli.on_terminal(programs, *command, "--json"))
    for command in ["export"], ["kv", "get", "a", typed], ["kv", "list", "a"]:
        assert_harmless(cli.on_terminal(programs, *command))
    assert_harmless(cli.on_terminal(programs, "import", typed, status=1))

    coloured = cli.on_terminal(programs, "feed", "--reveal")
    assert "\x1b[8m" not in coloured and "\nMallory" not in COLOUR.sub("", coloured)
    assert_harmless(COLOUR.sub("", coloured))
    assert json.loads(cli.on_terminal(programs, "req", "-k", "1")) == note
