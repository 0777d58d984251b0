"""NIP-11, NIP-05 and the image cache, against servers on loopback."""

import gzip
import json
import os

import pytest

from support import nostr
from support.network import FOLLOW, STRANGER, USER, idle_port
from support.proxy import Proxy
from support.relay import Relay

PNG = b"\x89PNG\r\n\x1a\n" + bytes(992)
NIP05 = "/.well-known/nostr.json"
BOB = nostr.Key("bob").pubkey


@pytest.fixture
def site():
    with Relay() as server:
        server.pages["/a.png"] = (200, {}, PNG)
        yield server


@pytest.fixture
def secure_site(authority):
    with Relay(tls=authority.server_context("relay.invalid")) as server:
        yield server


@pytest.fixture
def fetch(network, tmp_path):
    def fetch_image(url, named_by=USER, name=0, cap=10000):
        return network.ask("media", url, named_by, str(tmp_path / "media" / f"{name:064x}"), cap)

    return fetch_image


def cached(tmp_path):
    return sorted(path.name.lstrip("0") or "0" for path in (tmp_path / "media").glob("*"))


def moved(location):
    return 302, {"Location": location}, b""


def test_relay_information(network, site):
    limits = {"max_limit": 500, "max_subscriptions": 7, "auth_required": True}
    site.habits.info = {"name": "Nest", "supported_nips": [1, "x", 77], "limitation": limits}
    assert network.ask("info", site.url, USER) == ["fetched", ["Nest", 7]]
    site.habits.info = {"name": 5, "limitation": {"max_subscriptions": "many"}}
    assert network.ask("info", site.url, USER) == ["fetched", [None, 0]]
    site.pages["/"] = (200, {}, b"<html>")
    assert "not a JSON object" in network.ask("info", site.url, USER)[1]


def test_nip05(network, secure_site):
    domain = f"relay.invalid:{secure_site.port}"
    relays = ["WSS://One.invalid/", "https://no.invalid", 3]
    document = {"names": {"Bob": BOB, "_": BOB, "eve": "npub1"}, "relays": {BOB: relays}}
    secure_site.pages[NIP05] = (200, {}, json.dumps(document).encode("utf-8-sig"))

    for address in (f" BOB@{domain}\n", domain):
        assert network.ask("nip05", address, USER) == ["fetched", [BOB, "wss://one.invalid"]]
    for name in ("carol", "eve"):
        assert "no key for the name" in network.ask("nip05", f"{name}@{domain}", USER)[1]
    for address in ("", "bob@", f"@{domain}", f"a&b@{domain}", f"bob@{domain}/x", f"a@b@{domain}"):
        assert "NAME@DOMAIN" in network.ask("nip05", address, USER)[1]
    asked = [path.removeprefix(NIP05 + "?name=") for path, _ in secure_site.http_requests]
    assert asked == ["bob", "_", "carol", "eve"]


def test_nip05_follows_no_redirect(network, secure_site):
    secure_site.pages[NIP05] = moved("/elsewhere")
    assert "redirect" in network.ask("nip05", f"relay.invalid:{secure_site.port}", USER)[1]
    assert len(secure_site.http_requests) == 1


def test_certificates_are_checked(network, secure_site):
    assert "TLS failed" in network.ask("info", secure_site.url, USER)[1]
    network.configure()
    assert "TLS failed" in network.ask("nip05", f"relay.invalid:{secure_site.port}", USER)[1]
    assert secure_site.http_requests == []


def test_image_is_stored_for_the_user_alone(fetch, site, tmp_path):
    kind, path = fetch(site.http_url + "/a.png")
    assert kind == "fetched" and (tmp_path / path).read_bytes() == PNG
    assert (os.stat(path).st_mode & 0o777, os.stat(tmp_path / "media").st_mode & 0o777) == (
        0o600, 0o700
    )


def test_what_is_no_small_image_is_not_stored(fetch, site, tmp_path):
    site.pages["/a.svg"] = (200, {"Content-Type": "image/png"}, b"<svg/>")
    site.pages["/empty"] = (200, {}, b"")
    site.pages["/big"] = (200, {}, PNG * 11)
    site.pages["/packed"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(PNG * 1000))
    causes = {"/a.svg": "not a PNG", "/empty": "not a PNG", "/big": "more than 9 KiB",
              "/packed": "more than 9 KiB", "/absent": "HTTP 404"}
    for path, cause in causes.items():
        assert cause in fetch(site.http_url + path)[1]
    assert "begins with https://" in fetch(f"file://{tmp_path}/a.png")[1]
    assert cached(tmp_path) == []


def test_cache_drops_what_is_longest_unused(fetch, site, tmp_path):
    for name in range(5):
        os.utime(fetch(site.http_url + "/a.png", name=name, cap=5000)[1], (1000 + name, 1000))
    os.utime(tmp_path / "media" / f"{0:064x}", (2000, 1000))
    (tmp_path / "media/notes.txt").write_bytes(PNG)
    os.utime(tmp_path / "media/notes.txt", (1, 1))

    assert fetch(site.http_url + "/a.png", name=5, cap=5000)[0] == "fetched"
    assert cached(tmp_path) == ["0", "3", "4", "5", "notes.txt"]


def test_each_redirect_passes_the_policy(network, fetch, site):
    with Relay() as inner:
        inner.pages["/a.png"] = site.pages["/a.png"]
        site.pages["/near"] = moved("/a.png")
        site.pages["/far"] = moved(f"http://relay.invalid:{inner.port}/a.png")
        site.pages["/loop"] = moved("/loop")
        site.pages["/scheme"] = moved(f"ftp://127.0.0.1:{inner.port}/a.png")

        assert fetch(site.http_url + "/near")[0] == "fetched"
        assert fetch(site.http_url + "/far")[0] == "denied"
        for path in ("/loop", "/scheme"):
            assert "redirect that is not followed" in fetch(site.http_url + path)[1]
        assert inner.http_requests == []
        network.configure(allow_private=True)
        assert fetch(site.http_url + "/far")[0] == "fetched"


def test_redirect_may_not_leave_tls(network, authority, fetch, site, secure_site):
    network.configure(allow_private=True, ca_file=str(authority.certificate))
    secure_site.pages["/a.png"] = moved(site.http_url + "/a.png")
    assert "redirect" in fetch(f"https://relay.invalid:{secure_site.port}/a.png")[1]
    assert (len(secure_site.http_requests), site.http_requests) == (1, [])


def test_policy_comes_first(network, fetch, site):
    url = f"http://relay.invalid:{site.port}/a.png"
    assert fetch(url, STRANGER)[0] == "denied" and network.lookups == []
    assert fetch(url, FOLLOW)[0] == "denied"
    network.configure(offline=True)
    assert fetch(url, USER)[0] == "denied"
    assert (site.http_requests, network.lookups) == ([], ["relay.invalid"])


def test_proxy_carries_the_name_and_fails_closed(network, fetch, site):
    with Proxy(site) as proxy, Proxy() as refusing, idle_port() as closed:
        for address in (refusing.address, f"127.0.0.1:{closed}"):
            network.configure(proxy=address)
            assert "through the proxy" in fetch(site.http_url + "/a.png")[1]
        assert site.http_requests == []

        network.configure(proxy=proxy.address.replace("127.0.0.1", "relay.invalid"))
        assert fetch(f"http://pictures.invalid:{site.port}/a.png", FOLLOW)[0] == "fetched"
        assert proxy.requests == [f"pictures.invalid:{site.port}"]
        assert network.lookups == ["relay.invalid"]


def test_slow_server_is_given_up(network, fetch):
    network.configure(patience_ms=50)
    with idle_port(listening=True) as port:
        assert "did not answer in time" in fetch(f"http://127.0.0.1:{port}/a.png")[1]


@pytest.mark.parametrize("command", [["cancel"], ["configure", {"offline": True}]])
def test_request_under_way_can_be_stopped(network, site, command):
    with site.holding("/"):
        network.write(["info", site.url, USER])
        site.wait_for(lambda: site.http_requests)
        assert "cancelled" in network.ask(*command)[1]
