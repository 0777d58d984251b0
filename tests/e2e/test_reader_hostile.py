"""Notes made to hurt, and real ones, are shown as text and with no warning from GTK."""

import gzip

import pytest

from support.hostile_notes import BOMB_URL, MARKUP, VILLAIN, hostile_events, plant_image
from support.nostr import nevent
from support.programs import LONG, TEST_DATA
from support.reader import session_fixture  # noqa: F401

END = "No relay could be asked for older notes"


def test_notes_made_to_hurt(session):
    events = hostile_events()
    session.store(*events.values())
    plant_image(session.programs.data_dir, BOMB_URL, 16000)
    reader = session.read()

    assert reader.note(MARKUP).name == f"{MARKUP}: {MARKUP}"
    reader.note("safe.txt.exe")
    reader.find("Could not load image")
    reader.keys(*["j"] * 27)
    reader.note("end of the quotes")

    for name, last in (("word", "Read All"), ("mentions", "Read All"), ("replies", "reply 999")):
        reader.keys("slash")
        reader.enter("Search", nevent(events[name]["id"]))
        reader.find(last)
    reader.keys("slash")
    reader.enter("Search", VILLAIN.npub)
    reader.find(MARKUP, "frame")


def test_real_events(session):
    path = TEST_DATA / "real-events.jsonl.gz"
    if not path.exists():
        pytest.skip("the real events are not here")
    session.programs.roost("import", "-", input=gzip.decompress(path.read_bytes()).decode(),
                           status=None)
    reader = session.read()
    reader.press("Replies")
    first = reader.wait_for(reader.notes_in_view, "notes")

    reader.keys("j", *["Page_Down"] * 60)
    while LONG and not reader.shows(END):
        reader.keys(*["Page_Down"] * 100)
    reader.wait_for(lambda: reader.notes_in_view()[:1] not in ([], first[:1]), "later notes")
