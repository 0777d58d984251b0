"""Events that try to break a reader's layout, or to be taken for more than text."""

import hashlib
import struct
import time
import zlib

from .nostr import Key, bech32, dumps, note

VILLAIN = Key("villain")
MARKUP = '<span size="900000">&amp;</b><a href="file:///">%s%n'
BOMB_URL = "https://images.invalid/bomb.png"


def _chain(length, link):
    """Each event is made by link(number, the events so far)."""
    events = []
    for number in range(length):
        events.append(link(number, events))
    return events


def hostile_events():
    """By name. In a feed they come in this order."""
    now = int(time.time())
    people = (bech32("npub", hashlib.sha256(b"%d" % n).digest()) for n in range(2000))
    notes = {
        "markup": (MARKUP, []),
        "overrides": ("safe.\u202etxt\u2067.exe\x00\x1b", []),
        "bomb": (BOMB_URL, [["imeta", f"url {BOMB_URL}", "dim 60000x1"]]),
        "word": ("w" * 60000, []),
        "mentions": (" ".join(f"nostr:{npub}" for npub in people), []),
        "marks": ("z" + "\u0301\u0489" * 20000, []),
        "lines": ("a\n" * 30000, []),
        "hashtags": ("#a " * 20000, []),
        "emoji": (":a:" * 9000, [["emoji", "a", BOMB_URL]]),
        "images": (" ".join(f"https://images.invalid/{n}.png" for n in range(2000)), []),
        "directions": ("a\u05d0" * 20000, []),
        "faces": ("\U0001f642" * 15000, []),
        "thai": ("\u0e01\u0e32" * 10000, []),
        "joined": ("\u0628" * 30000, []),
        "warning": ("hidden", [["content-warning", MARKUP * 1000]]),
    }
    events = {name: VILLAIN.event(1, content, tags, now - age)
              for age, (name, (content, tags)) in enumerate(notes.items())}
    events["profile"] = VILLAIN.event(0, dumps({
        "name": MARKUP, "about": "x" * 60000, "picture": BOMB_URL, "banner": "file:///etc/hostname",
    }))
    events["article"] = VILLAIN.event(30023, "> - " * 5000 + "*a **b " * 20000,
                                      [["d", "a"], ["title", "t" * 60000]], now - 50)

    def quote(number, before):
        content = f"nostr:{note(before[-1]['id'])}" if before else "the first"
        return VILLAIN.event(1, f"{'end of the quotes' if number == 990 else ''} {content}", [],
                             now - 2000 + number)

    def reply(number, before):
        tags = [["e", before[0]["id"], "", "root"], ["e", before[-1]["id"], "", "reply"]] \
            if before else []
        return VILLAIN.event(1, f"reply {number}", tags, now - 4000 + number)

    replies = _chain(1000, reply)
    events["replies"] = replies.pop()
    return events | {event["id"]: event for event in _chain(1000, quote) + replies}


def plant_image(data_dir, url, side):
    """Puts a black, square PNG in the media folder, as if it had been fetched."""

    def chunk(kind, body):
        checksum = struct.pack(">I", zlib.crc32(kind + body))
        return struct.pack(">I", len(body)) + kind + body + checksum

    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    pixels = zlib.compress(bytes(side * (1 + side // 8)))
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    path = data_dir / "media" / hashlib.sha256(url.encode()).hexdigest()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
