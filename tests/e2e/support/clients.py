"""Blocking clients for roostd's two sockets, with the same methods."""

import base64
import json
import os
import socket
import struct

from . import nostr

TIMEOUT = 60


class Refused(Exception):
    """A CLOSED message, or a websocket handshake that was turned down."""


class Client:
    def __init__(self, connection):
        self.socket = connection
        self.stream = connection.makefile("rb")

    def send(self, *message):
        self.send_text(nostr.dumps(message).encode())

    def receive(self):
        """The next message, or None once the daemon has hung up."""
        try:
            text = self.receive_text()
        except ConnectionResetError:
            return None
        return json.loads(text) if text else None

    def until_eose(self, subscription):
        """The events up to the EOSE. Nothing else may come."""
        events = []
        while True:
            message = self.receive()
            assert message and message[1] == subscription, message
            if message[0] == "CLOSED":
                raise Refused(message[2])
            if message[0] == "EOSE":
                return events
            assert message[0] == "EVENT", message
            events.append(message[2])

    def subscribe(self, subscription, *filters):
        self.send("REQ", subscription, *filters)
        return self.until_eose(subscription)

    def query(self, *filters):
        events = self.subscribe("query", *filters)
        self.send("CLOSE", "query")
        return events

    def count(self, *filters):
        return self._answer("COUNT", "count", *filters)["count"]

    def call(self, command, **arguments):
        return self._answer("ROOST", "call", command, arguments)

    def _answer(self, *request):
        self.send(*request)
        message = self.receive()
        assert message and message[1] == request[1], message
        if message[0] == "CLOSED":
            raise Refused(message[2])
        assert message[0] == request[0], message
        return message[2]

    def offer(self, event, verb="EVENT"):
        """Whether the event was accepted, and the reason."""
        self.send(verb, event)
        message = self.receive()
        assert message and message[:2] == ["OK", event["id"]], message
        return message[2], message[3]

    def publish(self, *events):
        """Returns once all are on disk."""
        for event in events:
            self.send("EVENT", event)
        for event in events:
            message = self.receive()
            assert message and message[:3] == ["OK", event["id"], True], message

    def close(self):
        self.stream.close()
        self.socket.close()


class UnixClient(Client):
    def __init__(self, path):
        connection = socket.socket(socket.AF_UNIX)
        folder = os.open(path.parent, os.O_PATH)  # the path may be too long for connect()
        try:
            connection.connect(f"/proc/self/fd/{folder}/{path.name}")
        except OSError:
            connection.close()
            raise
        finally:
            os.close(folder)
        connection.settimeout(TIMEOUT)
        super().__init__(connection)

    def send_text(self, text):
        self.socket.sendall(text + b"\n")

    def receive_text(self):
        return self.stream.readline()


class WebsocketClient(Client):
    """RFC 6455 on a bare socket, so that a test decides exactly when bytes are read."""

    def __init__(self, port, address="127.0.0.1", **headers):
        super().__init__(socket.create_connection((address, port), TIMEOUT))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        headers = {
            "Host": f"127.0.0.1:{port}",
            "Upgrade": "websocket",
            "Connection": "Upgrade",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": base64.b64encode(os.urandom(16)).decode(),
            **headers,
        }
        self.url = "ws://" + headers["Host"]
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.socket.sendall(f"GET / HTTP/1.1\r\n{lines}\r\n".encode())
        status = self.stream.readline().decode()
        while self.stream.readline().strip():
            pass
        if " 101 " not in status:
            self.close()
            raise Refused(status)

    def send_frame(self, first_byte, payload):
        size = len(payload)
        if size < 126:
            length = bytes([0x80 | size])
        elif size < 65536:
            length = struct.pack("!BH", 0xFE, size)
        else:
            length = struct.pack("!BQ", 0xFF, size)
        self.socket.sendall(bytes([first_byte]) + length + bytes(4) + payload)

    def send_text(self, text):
        self.send_frame(0x81, text)

    def receive_frame(self):
        """The first byte and the payload; a connection that was cut counts as a close frame."""
        head = self.stream.read(2)
        if len(head) < 2:
            return 0x88, b""
        size = head[1]
        if size >= 126:
            size = int.from_bytes(self.stream.read(2 if size == 126 else 8), "big")
        payload = self.stream.read(size)
        return (head[0], payload) if len(payload) == size else (0x88, b"")

    def receive_text(self):
        while True:
            first_byte, payload = self.receive_frame()
            if first_byte in (0x81, 0x88):
                return payload if first_byte == 0x81 else b""
