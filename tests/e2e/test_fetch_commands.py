"""The `media` and `nip05` commands: whose hosts roostd contacts, and what it remembers."""

import hashlib
import json
import pathlib

import pytest

from support import nostr
from support.clients import Refused
from support.relay import Relay

ALICE, STRANGER = nostr.Key("alice").pubkey, nostr.Key("stranger").pubkey
GIF = b"GIF89a" + bytes(20)
NIP05 = "/.well-known/nostr.json"


@pytest.fixture
def site(authority):
    with Relay(tls=authority.server_context()) as server:
        server.pages["/a.gif"] = (200, {}, GIF)
        names = {"names": {"alice": ALICE, "s": STRANGER}, "relays": {ALICE: [server.url]}}
        server.pages[NIP05] = (200, {}, json.dumps(names).encode())
        yield server


@pytest.fixture
def start(programs, authority, site):
    def start_daemon(flag="--allow-private-hosts"):
        flags = ("--no-discovery", "--relay", site.url, "--follow", ALICE, *flag.split())
        return programs.roostd(*flags, env={"SSL_CERT_FILE": str(authority.certificate)})

    return start_daemon


def visits(site, page):
    return sum(path.startswith(page) for path, _ in site.http_requests)


def is_served(daemon, **arguments):
    try:
        return pathlib.Path(daemon.call("media", **arguments)["path"]).read_bytes() == GIF
    except Refused as refusal:
        assert str(refusal).startswith("blocked: ")
        return False


@pytest.mark.parametrize(
    "setting, of_follow, of_stranger", [(None, 1, 0), ("all", 1, 1), ("none", 0, 0)]
)
def test_media_setting(programs, start, site, setting, of_follow, of_stranger):
    if setting is not None:
        programs.roost("config", "set", "media", setting)
    daemon, url = start(), site.http_url + "/a.gif?"
    assert is_served(daemon, url=url + "1", author=ALICE) == of_follow
    assert is_served(daemon, url=url + "2", author=STRANGER) == of_stranger
    assert visits(site, "/a.gif") == of_follow + of_stranger
    assert is_served(daemon, url=url + "3", author=STRANGER, asked=True)


def test_even_a_click_reaches_no_private_host(start, site):
    assert not is_served(start(""), url=site.http_url + "/a.gif", author=ALICE, asked=True)
    assert visits(site, "/a.gif") == 0


def test_image_is_fetched_once_for_all_who_still_wait(programs, start, site):
    daemon, url = start(), site.http_url + "/a.gif"
    client = daemon.connect()
    with site.holding("/a.gif"):
        for name in "abc":
            client.send("ROOST", name, "media", {"url": url, "author": ALICE})
        client.send("CLOSE", "a")
        client.count({})

    path = programs.data_dir / "media" / hashlib.sha256(url.encode()).hexdigest()
    assert [client.receive() for _ in "bc"] == [["ROOST", n, {"path": str(path)}] for n in "bc"]
    daemon.stop()
    assert is_served(start("--offline"), url=url)
    assert visits(site, "/a.gif") == 1


def test_daemon_stops_during_a_download(start, site):
    daemon = start()
    with site.holding("/a.gif"):
        arguments = {"url": site.http_url + "/a.gif", "author": ALICE}
        daemon.connect().send("ROOST", "a", "media", arguments)
        site.wait_for(lambda: visits(site, "/a.gif"))
        daemon.stop()


def test_typed_address_gives_key_and_relays(start, site):
    daemon = start("")
    found = daemon.call("nip05", address=f"alice@127.0.0.1:{site.port}")
    assert found == {"pubkey": ALICE, "relays": [site.url]}
    with pytest.raises(Refused, match="secret key"):
        daemon.call("nip05", address=nostr.bech32("nsec", nostr.Key("alice").secret))


def test_marks_are_remembered(start, site):
    def is_verified(name, pubkey, **more):
        address = f"{name}@127.0.0.1:{site.port}"
        return daemon.call("nip05", address=address, pubkey=pubkey, **more)["verified"]

    daemon = start()
    with pytest.raises(Refused, match="stranger"):
        is_verified("s", STRANGER)
    assert is_verified("s", STRANGER, asked=True)
    for _ in range(2):
        assert [is_verified(name, ALICE) for name in ("alice", "s", "gone")] == [True, False, False]
    assert visits(site, NIP05) == 4

    daemon.stop()
    daemon = start("--offline")
    assert is_verified("alice", ALICE, asked=True) and is_verified("s", STRANGER)
