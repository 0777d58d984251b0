"""Keys, events, bech32 and filters, written from the NIPs and sharing no code with Roost."""

import ctypes
import ctypes.util
import hashlib
import json
import time

_secp = ctypes.CDLL(ctypes.util.find_library("secp256k1"))
_secp.secp256k1_context_create.restype = ctypes.c_void_p
_context = ctypes.c_void_p(_secp.secp256k1_context_create(1))


def dumps(value):
    """Compact JSON, escaped as JavaScript does it."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def event_id(event):
    fields = [0] + [event[name] for name in ("pubkey", "created_at", "kind", "tags", "content")]
    return hashlib.sha256(dumps(fields).encode()).hexdigest()


class Key:
    """A key pair that follows from a name, so that Key("alice") is the same in every run."""

    def __init__(self, name):
        self.secret = hashlib.sha256(f"roost test key {name}".encode()).digest()
        self._pair = ctypes.create_string_buffer(96)
        point, public = ctypes.create_string_buffer(64), ctypes.create_string_buffer(32)
        assert _secp.secp256k1_keypair_create(_context, self._pair, self.secret)
        assert _secp.secp256k1_keypair_xonly_pub(_context, point, None, self._pair)
        assert _secp.secp256k1_xonly_pubkey_serialize(_context, public, point)
        self.pubkey = public.raw.hex()
        self.npub = bech32("npub", public.raw)

    def event(self, kind=1, content="", tags=(), created_at=None):
        """A signed event, as a dict."""
        event = {
            "pubkey": self.pubkey,
            "created_at": int(time.time()) if created_at is None else created_at,
            "kind": kind,
            "tags": [list(tag) for tag in tags],
            "content": content,
        }
        event["id"] = event_id(event)
        signature = ctypes.create_string_buffer(64)
        digest = bytes.fromhex(event["id"])
        assert _secp.secp256k1_schnorrsig_sign32(_context, signature, digest, self._pair, None)
        return {**event, "sig": signature.raw.hex()}


def verify(event):
    """Whether both id and signature are right."""
    point = ctypes.create_string_buffer(64)
    signature, digest = bytes.fromhex(event["sig"]), bytes.fromhex(event["id"])
    public = bytes.fromhex(event["pubkey"])
    return bool(
        (len(signature), len(public)) == (64, 32)
        and event["id"] == event_id(event)
        and _secp.secp256k1_xonly_pubkey_parse(_context, point, public)
        and _secp.secp256k1_schnorrsig_verify(
            _context, signature, digest, ctypes.c_size_t(32), point
        )
    )


def forge(event, content="forged"):
    """Other words under the same author and signature, with an id that fits them."""
    forgery = {**event, "content": content}
    return {**forgery, "id": event_id(forgery)}


def bech32(prefix, data):
    """BIP-173, without its limit on length."""
    bits = "".join(f"{byte:08b}" for byte in data)
    words = [int(bits[at:at + 5].ljust(5, "0"), 2) for at in range(0, len(bits), 5)]
    expanded = [ord(c) >> 5 for c in prefix] + [0] + [ord(c) & 31 for c in prefix]
    check = 1
    for word in expanded + words + [0] * 6:
        top, check = check >> 25, (check & 0x1FFFFFF) << 5 ^ word
        for bit, term in enumerate((0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)):
            check ^= term if top >> bit & 1 else 0
    words += [(check ^ 1) >> shift & 31 for shift in range(25, -1, -5)]
    return prefix + "1" + "".join("qpzry9x8gf2tvdw0s3jn54khce6mua7l"[word] for word in words)


def _entity(prefix, special, relays, author=None, kind=None):
    fields = [(0, special)] + [(1, relay.encode()) for relay in relays]
    fields += [(2, bytes.fromhex(author))] if author else []
    fields += [(3, kind.to_bytes(4, "big"))] if kind is not None else []
    return bech32(prefix, b"".join(bytes([tag, len(value)]) + value for tag, value in fields))


def note(hex_id):
    return bech32("note", bytes.fromhex(hex_id))


def nprofile(pubkey, relays=()):
    return _entity("nprofile", bytes.fromhex(pubkey), relays)


def nevent(hex_id, relays=(), author=None, kind=None):
    return _entity("nevent", bytes.fromhex(hex_id), relays, author, kind)


def naddr(kind, pubkey, identifier, relays=()):
    return _entity("naddr", identifier.encode(), relays, pubkey, kind)


def order(event):
    """The sort key for NIP-01 order: newest first, then lowest id."""
    return -event["created_at"], event["id"]


def matcher(filter_):
    """A predicate for all of a filter but its limit and search."""
    since, until = filter_.get("since", 0), filter_.get("until", float("inf"))
    names = {"ids": "id", "authors": "pubkey", "kinds": "kind"}
    fields = [(field, set(filter_[name])) for name, field in names.items() if name in filter_]
    tags = [(name[1:], set(values)) for name, values in filter_.items() if name.startswith("#")]

    def matches(event):
        for field, values in fields:
            if event[field] not in values:
                return False
        return since <= event["created_at"] <= until and all(
            any(len(tag) > 1 and tag[0] == letter and tag[1] in values for tag in event["tags"])
            for letter, values in tags
        )

    return matches


def select(events, filter_):
    """What a faultless relay answers to one filter."""
    return sorted(filter(matcher(filter_), events), key=order)[: filter_.get("limit")]
