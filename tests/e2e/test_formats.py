"""Stores that a release wrote must open whole. tests/stores/README.md says what they hold."""

import ctypes
import json
import shutil
import struct

import pytest

from support import nostr
from support.programs import SOURCE

FORMAT_1 = SOURCE / "tests" / "stores" / "format-1"
ALICE, BOB = nostr.Key("alice"), nostr.Key("bob")


def read_events(name):
    return [json.loads(line) for line in (FORMAT_1 / name).read_bytes().splitlines()]


@pytest.mark.parametrize("first", [None, "reindex", "compact"])
def test_format_1_opens_whole(programs, first):
    shutil.copytree(FORMAT_1 / "store", programs.data_dir, dirs_exist_ok=True)
    if first:
        programs.roost(first)

    def exported(*arguments):
        return [json.loads(line) for line in programs.roost(*arguments).stdout.splitlines()]

    assert exported("export") == read_events("visible.jsonl")
    assert [note["content"] for note in exported("req", "--search", "ecole")] == ["École 写真"]
    assert len(exported("feed", "--json", "--hashtag", "pHOTO")) == 1
    assert programs.roost("kv", "get", "script", "cursor").stdout == "7\n"
    assert ALICE.npub in programs.roost("account").stdout
    assert BOB.npub in programs.roost("follow").stdout
    programs.roost("check", "--deep")

    programs.roost("import", FORMAT_1 / "hidden.jsonl")
    assert exported("export") == read_events("visible.jsonl")


def xxh3(data, seed):
    function = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    function.restype = ctypes.c_uint64
    return function(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(seed))


def take_varint(data):
    length = next(i for i, byte in enumerate(data) if byte < 0x80) + 1
    return sum((byte & 0x7F) << 7 * i for i, byte in enumerate(data[:length])), data[length:]


def decode_tags(data):
    while data:
        _, data = take_varint(data)
        count, data = take_varint(data)
        tag = []
        for _ in range(count):
            size, data = take_varint(data)
            tag.append(data[:size - 1].decode() if size else data[:32].hex())
            data = data[size - 1 if size else 32:]
        yield tag


def decode_event(record):
    kind, created_at, content, search_text, tags = struct.unpack_from("<12xH2xq16xIII", record)
    return {
        "id": record[56:88].hex(),
        "pubkey": record[88:120].hex(),
        "sig": record[120:184].hex(),
        "kind": kind,
        "created_at": created_at,
        "content": record[184:184 + content].decode(),
        "tags": list(decode_tags(record[184 + content + 1 + search_text:][:tags])),
    }


def test_the_documented_format_is_enough_to_read_a_log():
    """This reader follows docs/storage-format.md."""
    log = next((FORMAT_1 / "store").glob("generation-*/events.log")).read_bytes()
    magic, version, salt, checksum = struct.unpack_from("<8sQQQ", log)
    assert (magic, version, checksum) == (b"ROOSTLOG", 1, xxh3(log[:24], 0))

    offset, types, events = 32, set(), []
    while offset < len(log):
        size, checksum, record_type = struct.unpack_from("<IIH", log, offset)
        record = log[offset:offset + size]
        assert checksum == xxh3(record[8:], salt ^ offset) & 0xFFFFFFFF
        types.add(record_type)
        events += [decode_event(record)] if record_type == 1 else []
        offset += size

    assert types == {1, 2, 3, 4}
    hidden = read_events("hidden.jsonl")
    visible = sorted((event for event in events if event not in hidden), key=nostr.order)
    assert visible == read_events("visible.jsonl")
