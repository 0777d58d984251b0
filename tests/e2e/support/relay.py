"""A relay on loopback with the habits of real ones. It shares no code with Roost.

    with Relay(events, clamp=500, forged=True) as relay:
        ... relay.url ...
        relay.publish(event)
        relay.wait_for(lambda: relay.requests)
"""

import asyncio
import bisect
import collections
import contextlib
import dataclasses
import functools
import http
import itertools
import json
import logging
import secrets
import threading
import time
import urllib.parse

import websockets

from . import background, nostr

Request = collections.namedtuple("Request", "subscription filters")
_NOISE_EVERY = 20
_silent = logging.getLogger("roost.test.relay")
_silent.setLevel(logging.CRITICAL)


@dataclasses.dataclass
class Habits:
    """All are off by default, and may be changed while the relay runs."""

    clamp: int = None  # at most this many events a filter, without saying so
    oldest_first: bool = False  # when the filter has no limit
    max_subscriptions: int = None  # beyond it: a NOTICE without an id, and no EOSE
    max_message: int = None  # a longer incoming message closes the connection
    error_prefix: bool = False  # "ERROR: " before every reason
    ignore_repeats: bool = False  # a REQ that equals an open one gets no answer
    stall_seconds: float = None  # a page is given up when the client does not read for so long
    refuse_tags: tuple = ()  # such as ("#E",)
    rate_limit: tuple = None  # (filters, seconds), then "rate-limited:"
    connect_limit: tuple = None  # (connections, seconds), then HTTP 429
    ignore_until: bool = False

    hints: bool = False  # NIP-67
    auth: bool = False  # NIP-42 before any REQ
    negentropy_notice: bool = False  # a NOTICE for NEG-OPEN, in place of silence
    info: dict = None  # the NIP-11 document

    drop_after: int = None  # cuts the connection after this many events of a page,
    drops: int = 1  # this many times
    no_eose: bool = False
    deaf: bool = False  # pings get no answer
    flood: bool = False  # after a page, repeats it until the subscription is closed
    forged: bool = False  # these four mix their kind of noise into every page
    malformed: bool = False
    unrequested: bool = False  # a true event of Key("unrequested"), kind 9999
    oversized: bool = False  # one message of 5 MiB on each connection


class _Allowance:
    def __init__(self):
        self._times = []

    def take(self, limit, count=1):
        if limit is None:
            return True
        now = time.monotonic()
        self._times = [then for then in self._times if now - then < limit[1]]
        if len(self._times) + count > limit[0]:
            return False
        self._times += [now] * count
        return True


@functools.cache
def _unrequested_event():
    return nostr.Key("unrequested").event(9999, "unrequested")


class Relay:
    """Starts at once, on a free port unless one is given. `tls` is an ssl.SSLContext.

    It records `received` (every message, parsed), `requests` (each REQ), `sent` (the id of each
    true, requested event), `published` (clients' events), `authenticated` (pubkeys), `refusals`
    (reasons), `http_requests` (path and headers, upgrades too) and counts `connections` and
    `pings`. `pages` maps an HTTP path to (status, headers, body). It keeps every event that it is
    given, replaced and deleted ones too.
    """

    def __init__(self, events=(), *, port=0, tls=None, **habits):
        self.habits = Habits(**habits)
        self.events = sorted({event["id"]: event for event in events}.values(), key=nostr.order)
        self.pages = {}
        self.received, self.requests, self.sent, self.published = [], [], [], []
        self.authenticated, self.refusals, self.http_requests = [], [], []
        self.connections = self.pings = 0
        self.port = port
        self._tls = tls
        self._sessions = set()
        self._held = {}
        self._connects, self._filters = _Allowance(), _Allowance()
        self._changed = threading.Condition()
        self._server = None
        self.start()
        self.url = f"{'wss' if tls else 'ws'}://127.0.0.1:{self.port}"
        self.http_url = "http" + self.url[2:]

    def start(self):
        """After stop(), comes back on the same port."""

        async def listen():
            return await websockets.serve(
                self._serve, "127.0.0.1", self.port, ssl=self._tls, logger=_silent,
                process_request=self._answer_http, max_size=None, ping_interval=None,
                close_timeout=0.1,
            )

        self._server = background.run(listen())
        self.port = self._server.sockets[0].getsockname()[1]

    def stop(self):
        """From then on, connections are refused."""

        async def close(server):
            server.server.close()
            for connection in list(server.websockets):
                with contextlib.suppress(AttributeError):  # from a TLS transport that is closed
                    connection.transport.abort()
            server.close()

        if self._server is not None:
            background.run(close(self._server))
        self._server = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def publish(self, *events):
        """Stores events, and sends them on the open subscriptions that match."""
        background.run(self._publish(events))

    def send(self, text):
        """Sends any text to every client."""
        self._for_each_session(lambda session: session.socket.send(text))

    def disconnect(self):
        """Cuts every connection."""
        self._for_each_session(_Session.cut)

    @contextlib.contextmanager
    def holding(self, path):
        """Within the block, HTTP requests for this path wait for their answer."""

        async def release():
            self._held.pop(path).set()

        self._held[path] = asyncio.Event()
        try:
            yield
        finally:
            background.run(release())

    @property
    def open_connections(self):
        return len(self._sessions)

    def open_filters(self):
        """The filters of all open subscriptions."""
        requests = [r for s in list(self._sessions) for r in list(s.subscriptions.values())]
        return [filter_ for filters in requests for filter_ in filters]

    def wait_for(self, condition, timeout=60):
        """Returns the first true value of a condition on this relay's records."""
        with self._changed:
            value = self._changed.wait_for(condition, timeout)
        assert value, f"{self.url} waited in vain; its last messages: {self.received[-3:]}"
        return value

    def _for_each_session(self, action):
        async def visit():
            await asyncio.gather(*map(action, list(self._sessions)), return_exceptions=True)

        background.run(visit())

    def _notify(self):
        with self._changed:
            self._changed.notify_all()

    async def _publish(self, events):
        for event in events:
            at = bisect.bisect_left(self.events, nostr.order(event), key=nostr.order)
            if self.events[at:at + 1] != [event]:
                self.events.insert(at, event)
            offers = [session.offer(event) for session in self._sessions]
            await asyncio.gather(*offers, return_exceptions=True)

    async def _answer_http(self, path, headers):
        self.http_requests.append((path, headers))
        self._notify()
        if path in self._held:
            await self._held[path].wait()
        page = self.pages.get(path) or self.pages.get(urllib.parse.urlsplit(path).path)
        if page is not None:
            status, page_headers, body = page
            return http.HTTPStatus(status), page_headers, body
        if "Upgrade" in headers:
            allowed = self._connects.take(self.habits.connect_limit)
            return None if allowed else (http.HTTPStatus.TOO_MANY_REQUESTS, {}, b"")
        if self.habits.info is not None and headers.get("Accept") == "application/nostr+json":
            return http.HTTPStatus.OK, {}, json.dumps(self.habits.info).encode()
        return http.HTTPStatus.NOT_FOUND, {}, b""

    async def _serve(self, socket):
        session = _Session(self, socket)
        self._sessions.add(session)
        self.connections += 1
        self._notify()
        try:
            await session.run()
        except websockets.ConnectionClosed:
            pass
        finally:
            self._sessions.discard(session)
            for subscription in list(session.subscriptions):
                session.close(subscription)
            self._notify()

    def _query(self, filter_):
        """The page for one filter, and whether there is more."""
        if self.habits.ignore_until:
            filter_ = {name: value for name, value in filter_.items() if name != "until"}
        limits = [n for n in (filter_.get("limit"), self.habits.clamp) if n is not None]
        limit = min(limits, default=len(self.events))
        newest = (-filter_.get("until", 2**63), "")
        candidates = self.events[bisect.bisect_left(self.events, newest, key=nostr.order):]
        if self.habits.oldest_first and "limit" not in filter_:
            candidates.reverse()
        found = list(itertools.islice(filter(nostr.matcher(filter_), candidates), limit + 1))
        return found[:limit], len(found) > limit


class _Session:
    """One connection."""

    def __init__(self, relay, socket):
        self.relay, self.habits, self.socket = relay, relay.habits, socket
        self.subscriptions = {}
        self._pages = {}
        self._challenge = secrets.token_hex(8)
        self._is_authenticated = False
        self._has_sent_oversized = False
        self._pong, socket.pong = socket.pong, self._on_ping

    async def run(self):
        handlers = {
            "REQ": self._on_request, "CLOSE": self._on_close, "EVENT": self._on_event,
            "AUTH": self._on_auth, "NEG-OPEN": self._on_negentropy,
        }
        if self.habits.auth:
            await self._say("AUTH", self._challenge)
        async for text in self.socket:
            if self.habits.max_message is not None and len(text) > self.habits.max_message:
                self.relay.refusals.append("message too long")
                return await self.socket.close(1009)
            message = json.loads(text)
            self.relay.received.append(message)
            if message[0] in handlers:
                await handlers[message[0]](*message[1:])
            self.relay._notify()

    async def cut(self):
        self.socket.transport.close()

    def close(self, subscription):
        self.subscriptions.pop(subscription, None)
        if page := self._pages.pop(subscription, None):
            page.cancel()

    async def offer(self, event):
        for subscription, filters in list(self.subscriptions.items()):
            if any(nostr.matcher(filter_)(event) for filter_ in filters):
                await self._send_event(subscription, event)

    async def _say(self, *message):
        await self.socket.send(nostr.dumps(message))

    async def _refuse(self, *message):
        self.relay.refusals.append(message[-1])
        await self._say(*message[:-1], "ERROR: " * self.habits.error_prefix + message[-1])

    async def _send_event(self, subscription, event):
        self.relay.sent.append(event["id"])
        await self._say("EVENT", subscription, event)

    def _objection(self, filters):
        if self.habits.auth and not self._is_authenticated:
            return "auth-required: say who you are"
        if any(tag in filter_ for filter_ in filters for tag in self.habits.refuse_tags):
            return "invalid: that tag is not allowed"
        if not self.relay._filters.take(self.habits.rate_limit, len(filters)):
            return "rate-limited: slow down"
        return None

    async def _on_request(self, subscription, *filters):
        self.relay.requests.append(Request(subscription, filters))
        if self.habits.ignore_repeats and self.subscriptions.get(subscription) == filters:
            return
        self.close(subscription)
        most = self.habits.max_subscriptions
        if most is not None and len(self.subscriptions) >= most:
            await self._refuse("NOTICE", "too many concurrent REQs")
        elif objection := self._objection(filters):
            await self._refuse("CLOSED", subscription, objection)
        else:
            self.subscriptions[subscription] = filters
            results = [self.relay._query(filter_) for filter_ in filters]
            self._pages[subscription] = asyncio.create_task(self._answer(subscription, results))

    async def _on_ping(self, payload):
        self.relay.pings += 1
        self.relay._notify()
        if not self.habits.deaf:
            await self._pong(payload)

    async def _on_close(self, subscription):
        self.close(subscription)

    async def _on_event(self, event):
        self.relay.published.append(event)
        is_true = nostr.verify(event)
        await self._say("OK", event["id"], is_true, "" if is_true else "invalid: bad signature")
        if is_true:
            await self.relay._publish([event])

    async def _on_auth(self, event):
        tags = dict(tag[:2] for tag in event["tags"])
        self._is_authenticated = (
            nostr.verify(event)
            and event["kind"] == 22242
            and abs(event["created_at"] - time.time()) < 600
            and tags.get("challenge") == self._challenge
            and urllib.parse.urlsplit(tags.get("relay", "")).port == self.relay.port
        )
        if self._is_authenticated:
            self.relay.authenticated.append(event["pubkey"])
            await self._say("OK", event["id"], True, "")
        else:
            await self._refuse("OK", event["id"], False, "invalid: bad AUTH event")

    async def _on_negentropy(self, *_):
        if self.habits.negentropy_notice:
            await self._refuse("NOTICE", "bad msg: unknown cmd")

    async def _answer(self, subscription, results):
        events = list({event["id"]: event for page, _ in results for event in page}.values())
        hint = ["more" if any(has_more for _, has_more in results) else "finish"]
        try:
            if not await self._send_page(subscription, events):
                return
            if not self.habits.no_eose:
                await self._say("EOSE", subscription, *[hint] * self.habits.hints)
            self.relay._notify()
            while self.habits.flood and events:
                for event in events:
                    await self._say("EVENT", subscription, event)
                    await asyncio.sleep(0)
        except (websockets.ConnectionClosed, asyncio.TimeoutError):
            pass

    async def _send_page(self, subscription, events):
        for index, event in enumerate(events):
            if index == self.habits.drop_after and self.habits.drops > 0:
                self.habits.drops -= 1
                await self.cut()
                return False
            if index % _NOISE_EVERY == 0:
                for text in self._noise(subscription, event):
                    await self.socket.send(text)
                await asyncio.sleep(0)
            async with asyncio.timeout(self.habits.stall_seconds):
                await self._send_event(subscription, event)
        return True

    def _noise(self, subscription, event):
        """What goes out just before `event`."""

        def wrap(payload):
            return nostr.dumps(["EVENT", subscription, payload])

        if self.habits.forged:
            yield wrap(nostr.forge(event))
            yield wrap({**event, "content": "forged under a true id"})
            yield wrap(nostr.forge({**event, "created_at": max(event["created_at"] - 3600, 0)}))
        if self.habits.malformed:
            yield wrap(event)[:-30]
            yield wrap({**event, "kind": "1"})
            yield wrap({**event, "tags": [1]})
            yield from ("", "not JSON", "[]", "{}", '["EVENT"]', '["EOSE",7]', '["NEWS","x"]')
        if self.habits.unrequested:
            yield wrap(_unrequested_event())
            yield nostr.dumps(["EVENT", "never-opened", _unrequested_event()])
        if self.habits.oversized and not self._has_sent_oversized:
            self._has_sent_oversized = True
            yield wrap(nostr.forge(event, "x" * (5 << 20)))
