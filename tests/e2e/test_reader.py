"""The reader's real window, driven through AT-SPI as a user would drive it."""

import os
import signal
import subprocess
import time

import pytest

from support.clients import Refused
from support.hostile_notes import plant_image
from support.nostr import Key, bech32, dumps, naddr, nevent
from support.programs import READER
from support.reader import FRAME, session_fixture  # noqa: F401
from support.relay import Relay

ME, ANN, BOB, STRANGER = map(Key, ("me", "ann", "bob", "stranger"))
NARROW = 360
NOW = int(time.time())
PEOPLE = [
    ME.event(3, tags=[["p", ANN.pubkey], ["p", BOB.pubkey]], created_at=NOW - 9000),
    ANN.event(0, dumps({"name": "Ann Heron", "about": "Counts birds"}), created_at=NOW - 9000),
    BOB.event(0, dumps({"name": "Bob"}), created_at=NOW - 9000),
]


def notes(count):
    """Number 0 is the newest."""
    return [ANN.event(1, f"note {n}.", created_at=NOW - 100 - 10 * n) for n in range(count)]


def settle(session, *events):
    session.store(*PEOPLE, *events)
    session.programs.roost("account", ME.npub)


def wait_for_top(reader, text):
    def view():
        rows = reader.notes_in_view()
        return rows if len(rows) > 3 and text in rows[0][0] else None

    return reader.wait_for(view, f"{text!r} at the top")


def wait_for_setting(session, reader, name, value):
    roost = session.programs.roost
    reader.wait_for(lambda: roost("config", "get", name).stdout == f"{value}\n", f"new {name}")


@pytest.fixture
def relay(session):
    with Relay(PEOPLE) as running:
        session.use_relay(running)
        yield running


def test_first_start_fills_the_feed(session, relay):
    relay.publish(*notes(10), STRANGER.event(1, "unasked"))
    reader = session.read(online=True)

    secret = bech32("nsec", ME.secret)
    reader.enter("Public key", secret)
    reader.press("This Is Me")
    reader.find("That is a secret key")
    assert session.daemon_pid() is None and relay.open_connections == 0

    reader.enter("Public key", ME.npub)
    reader.press("This Is Me")
    reader.note("Ann Heron: note 0.")
    assert not reader.shows("unasked")
    assert secret not in reader.log() + (session.programs.data_dir / "roost.conf").read_text()

    reader.keys("alt+5")
    reader.note(f"{relay.url}: Live")


def test_first_start_with_one_follow(session, relay):
    relay.publish(BOB.event(1, "from Bob"))
    reader = session.read(online=True)
    reader.enter("Public key", BOB.npub)
    reader.press("Just Follow Them")
    reader.note("Bob: from Bob")


def test_the_sample_opens_apart_and_leaves_nothing(session):
    scratch = session.programs.scratch / "tmp"
    scratch.mkdir()
    session.programs.env["TMPDIR"] = str(scratch)
    reader = session.read()
    reader.press("Try the Sample")
    sample = reader.descendant()
    try:
        sample.note("(sample): ")
        reader.find("The sample opens in a window of its own")
    finally:
        os.kill(sample.pid, signal.SIGTERM)

    reader.wait_until_gone("The sample opens")
    assert list(scratch.iterdir()) == []
    assert reader.shows("Welcome to Roost") and not reader.shows("failed")
    assert session.daemon_pid() is None and session.programs.roost("count").stdout == "0\n"


@pytest.fixture
def address(session, authority):
    """Ann's NIP-05 address, on a host that is her relay too."""
    with Relay(tls=authority.server_context()) as site:
        address = f"ann@127.0.0.1:{site.port}"
        names = dumps({"names": {"ann": ANN.pubkey}})
        site.pages["/.well-known/nostr.json"] = (200, {}, names.encode())
        site.publish(ANN.event(0, dumps({"name": "Ann", "nip05": address})), *notes(1))
        session.use_relay(site)
        session.programs.roost("config", "set", "allow-private-hosts", "true")
        session.programs.env["SSL_CERT_FILE"] = str(authority.certificate)
        yield address


def test_first_start_with_a_nip05_address(session, address):
    reader = session.read(online=True)
    reader.enter("Public key", address)
    reader.press("This Is Me")
    reader.find(address, "label", reader.note("Ann: note 0."))


def test_an_address_is_checked_once_its_owner_is_followed(session, address):
    reader = session.read(f"nostr:{ANN.npub}", online=True)
    note = reader.note("Ann: note 0.")
    assert not reader.shows(address)
    reader.press("Follow")
    reader.find(address, "label", note)


def test_new_notes_wait_behind_the_pill(session, relay):
    settle(session, *notes(20))
    reader = session.read(online=True)
    before = wait_for_top(reader, "note 0.")

    relay.publish(BOB.event(1, "newest"), BOB.event(1, "late", created_at=NOW - 105))
    reader.find("2 new", "push button")
    assert wait_for_top(reader, "note 0.") == before

    reader.press("2 new")
    rows = wait_for_top(reader, "newest")
    assert [name for name, _ in rows[:3]] == ["Bob: newest", "Ann Heron: note 0.", "Bob: late"]


def test_the_pill_counts_a_stream_of_notes(session):
    settle(session, *notes(30))
    reader = session.read()
    reader.note("note 0.")
    for count in range(1, 6):
        session.store(BOB.event(1, f"live {count}"))
        reader.find(f"{count} new", "push button")
        session.store(BOB.event(1, "out of sight", created_at=NOW - 1000 - count))


def test_older_notes_are_fetched_at_the_end(session, relay):
    relay.publish(ANN.event(1, "from last year", created_at=NOW - 365 * 86400))
    settle(session, *notes(2))
    session.read(online=True).note("from last year")


def test_thread_fills_in(session):
    root = ANN.event(1, "the question", created_at=NOW - 50)
    middle = STRANGER.event(1, "the answer", [["e", root["id"], "", "root"]], NOW - 40)
    tags = [["e", root["id"], "", "root"], ["e", middle["id"], "", "reply"]]
    settle(session, root, BOB.event(1, "the thanks", tags, NOW - 30))
    reader = session.read()
    reader.note("the question")

    reader.keys("j", "Return")
    reader.note("A note that is not here")
    session.store(middle)
    edges = [reader.box(reader.note(f"the {word}")) for word in ("question", "answer", "thanks")]
    assert edges[0].x < edges[1].x < edges[2].x and edges[0].y < edges[1].y < edges[2].y

    reader.keys("j", "j", "Return", "alt+Left", "alt+Left")
    reader.find("Home", "frame")
    reader.keys("alt+Right")
    reader.find("Thread", "frame")


def test_profile_follow_and_mute(session):
    reply = STRANGER.event(1, "a reply", [["e", "ab" * 32, "", "root"]])
    about = STRANGER.event(0, dumps({"name": "Cy", "about": "New here"}))
    settle(session, about, reply, STRANGER.event(1, "a note"), *notes(1))
    reader = session.read(f"nostr:{STRANGER.npub}")
    reader.find("New here")
    reader.note("Cy: a note")
    assert not reader.shows("a reply")
    reader.press("Replies")
    reader.note("Cy: a reply")

    reader.press("Follow")
    reader.find("Unfollow", "push button")
    reader.keys("alt+1")
    reader.note("note 0.")
    reader.keys("alt+1")
    reader.note("Cy: a note")

    session.programs.roost("mute", STRANGER.npub)
    reader.wait_until_gone("Cy: a note")


def test_search(session):
    found = STRANGER.event(1, "Un HÉRON cendré")
    settle(session, found, *notes(3))
    reader = session.read()
    reader.note("note 0.")

    reader.keys("slash")
    reader.enter("Search", "heron")
    reader.note("Un HÉRON")
    reader.find("Ann Heron", within=reader.find("People", "list"))
    assert not reader.shows("note 0.")

    reader.enter("Search", "no such words")
    reader.find("No Results")
    reader.enter("Search", nevent(found["id"]))
    reader.find("Thread", "frame")
    reader.note("Un HÉRON")


def test_article_and_content_warning(session):
    article = BOB.event(30023, "## Part one\n\n**Bold** start", [["d", "a"], ["title", "Owls"]])
    settle(session, article, ANN.event(1, "the butler", [["content-warning", "ending"]]))
    reader = session.read(naddr(30023, BOB.pubkey, "a"))
    reader.find("Bold start")

    reader.keys("alt+Left")
    reader.note("Bob: Owls")
    assert not reader.shows("the butler")
    reader.press("Content warning: ending")
    reader.note("the butler")


def test_a_link_that_starts_the_daemon_is_fetched(session, relay):
    relay.publish(STRANGER.event(30023, "From afar", [["d", "a"]]))
    session.read(naddr(30023, STRANGER.pubkey, "a"), online=True).find("From afar")


def test_offline_asks_nothing_of_an_online_daemon(session, relay):
    relay.publish(STRANGER.event(30023, "From afar", [["d", "a"]]))
    settle(session)
    session.programs.roostd(online=True)
    session.read(naddr(30023, STRANGER.pubkey, "a")).find("Not Found")


def test_each_part_of_a_note_takes_its_own_click(session):
    url = "https://images.invalid/owl.png"
    settle(session, ANN.event(1, f"#owls at dusk {url}", [["t", "owls"]]))
    plant_image(session.programs.data_dir, url, 64)
    reader = session.read()

    for part, role, page, leave in (("#owls", "label", "#owls", "alt+Left"),
                                    ("Image", "push button", "Image", "Escape"),
                                    ("now", "label", "Thread", "alt+Left"),
                                    ("Ann Heron", "push button", "Ann Heron", "alt+Left")):
        reader.click(reader.find(part, role, reader.note("at dusk")))
        reader.find(page, "frame")
        reader.keys(leave)
        reader.wait_until_gone(page, "frame")


def test_bookmark_from_the_menu(session):
    settle(session, *notes(3))
    reader = session.read()
    for text in ("note 2.", "note 1."):
        reader.keys("alt+1")
        reader.find("Home", "frame")
        reader.press("Note Menu", reader.find("Note Menu", within=reader.note(text)))
        reader.act(reader.find("Bookmark", "menu item"), "click")
        reader.wait_until_gone("Mute Thread")
        reader.keys("alt+3")
        reader.find("Bookmarks", "frame")
        reader.note(text)
    assert not reader.shows("note 0.")


def test_preferences_change_the_settings(session):
    settle(session, *notes(1))
    reader = session.read()
    reader.note("note 0.")
    reader.keys("ctrl+comma")
    reader.act(reader.find("Keep Syncing", "check box"), "toggle")
    wait_for_setting(session, reader, "background", "true")


def narrow_reader(session):
    reader = session.read()
    reader.find("Places", "list")
    reader.resize(NARROW, 720)
    reader.wait_for(lambda: reader.box(reader.find("", "frame")).width <= NARROW + 2 * FRAME,
                    "narrow window")
    return reader


def test_pages_with_a_tool_fit_a_narrow_window(session):
    settle(session, BOB.event(30023, "Hoot", [["d", "a"], ["title", "Owls"]]))
    reader = narrow_reader(session)
    reader.open_note("Owls")
    reader.press("Comments")
    reader.find("Thread", "frame")
    for title in ("Article", "Home"):
        reader.keys("alt+Left")
        reader.find(title, "frame")
        reader.wait_for(lambda: reader.box(reader.find("Forward", "push button")).width, "layout")
        assert reader.width() == NARROW


def test_dialogs_fit_a_narrow_window(session):
    settle(session, *notes(1))
    reader = narrow_reader(session)
    for key, text in (("ctrl+question", "Next note"), ("ctrl+comma", "Keep Syncing")):
        main = reader.window()
        reader.keys(key)
        reader.find(text)
        reader.wait_for(lambda: reader.window() != main, "dialog")
        assert reader.width() <= NARROW
        reader.keys("Escape")
        reader.wait_for(lambda: reader.window() == main, "end of the dialog")


def test_narrow_preferences_close_without_a_warning(session):
    settle(session, *notes(1))
    reader = narrow_reader(session)
    reader.keys("ctrl+comma")
    heading = reader.find("Storage", "label")

    def tabs_at_the_bottom():
        return [tab for tab in reader.all("People", "page tab")
                if reader.box(tab).y > reader.box(heading).y > 0]

    tab = reader.wait_for(tabs_at_the_bottom, "tabs at the bottom")[0]
    # The warning takes a click beside the icon, on the box around it.
    reader.click(tab, reader.box(tab).width // 2 - 14, reader.box(tab).height // 3)
    reader.wait_for(lambda: tab.getState().contains(reader.desktop.atspi.STATE_SELECTED), "change")
    reader.close()


def test_waiting_origin_is_allowed(session):
    settle(session, *notes(1))
    daemon = session.programs.roostd("--listen", "0")
    with pytest.raises(Refused, match="403"):
        daemon.websocket(Origin="https://client.invalid")

    reader = session.read()
    reader.note("note 0.")
    reader.keys("ctrl+comma")
    reader.click(reader.find("Network", "page tab"))
    reader.press("Allow", reader.note("https://client.invalid"))
    wait_for_setting(session, reader, "allow-origin", "https://client.invalid")


def test_account_changed_from_outside(session):
    settle(session, STRANGER.event(1, "my own"), *notes(1))
    reader = session.read()
    reader.note("note 0.")
    session.programs.roost("account", STRANGER.npub)
    reader.note("my own")
    assert not reader.shows("note 0.")


def test_flags_of_the_daemon_override_the_file(session):
    settle(session, STRANGER.event(1, "my own"), *notes(1))
    session.programs.roostd("--account", STRANGER.npub)
    reader = session.read()
    reader.note("my own")
    assert not reader.shows("note 0.")


def test_position_survives_navigation_and_restart(session):
    settle(session, *notes(200))
    reader = session.read()
    reader.note("note 0.")
    reader.keys(*["j"] * 40)
    reader.wait_for(lambda: "note 39." in str(reader.notes_in_view()), "note 39 in view")
    before = wait_for_top(reader, "note")

    reader.keys("alt+3")
    reader.find("No Bookmarks")
    reader.keys("alt+Left")
    assert wait_for_top(reader, before[0][0]) == before
    reader.close()

    session.store(*[BOB.event(1, f"meanwhile {n}") for n in range(3)])
    reader = session.read()
    reader.find("3 new", "push button")
    wait_for_top(reader, before[0][0])


def test_daemon_killed_and_back(session, relay):
    settle(session, *notes(20))
    reader = session.read(online=True)
    first = reader.wait_for(session.daemon_pid, "daemon")
    before = wait_for_top(reader, "note 0.")

    os.kill(first, signal.SIGKILL)
    relay.publish(BOB.event(1, "after the crash"))
    reader.find("1 new", "push button")
    assert session.daemon_pid() != first
    assert wait_for_top(reader, "note 0.") == before


def test_lost_indexes_are_rebuilt_at_the_start(session):
    settle(session, *notes(3))
    next(session.programs.data_dir.glob("generation-*/index.mdb")).unlink()
    session.read().note("note 0.")


def test_compaction_underneath(session):
    filler = [STRANGER.event(7, "+", created_at=NOW - n) for n in range(50)]
    settle(session, *filler, *notes(100))
    reader = session.read()
    reader.wait_for(session.daemon_pid, "daemon")
    before = wait_for_top(reader, "note 0.")

    session.programs.roost("prune", "--yes", '{"kinds":[7]}')
    session.programs.roost("compact")
    session.store(BOB.event(1, "in the new generation"))
    reader.find("1 new", "push button")
    assert wait_for_top(reader, "note 0.") == before
    reader.keys(*["j"] * 70)
    reader.note("note 69.")


def test_bad_input_is_named(session):
    secret = bech32("nsec", ME.secret)
    result = subprocess.run([READER, f"nostr:{secret}"], capture_output=True, text=True,
                            env=session.programs.env)
    assert result.returncode == 2 and "secret key" in result.stderr and secret not in result.stderr

    session.programs.configure("[roost]\nhistory=soon\n")
    reader = session.read()
    reader.find("history")
    reader.close(status=1)
