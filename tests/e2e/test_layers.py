"""Dependencies point down, as the table of layers in the manual has them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAYERS = re.findall(r"^\| `([a-z/]+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
FOR_ALL = {"store/error.h", "store/stated-limits.h"}
FOR_READER = ("store/", "daemon/config/", "daemon/client/", "ui/")


def layer_of(path):
    return LAYERS.index(max((name for name in LAYERS if path.startswith(name + "/")), key=len))


def includes_in(*folders):
    found = [(str(file.relative_to(ROOT)), header)
             for folder in folders for file in (ROOT / folder).rglob("*.[ch]")
             for header in re.findall(r'^#include "(.+/.+)"', file.read_text(), re.M)]
    assert found
    return found


def test_includes_point_down():
    assert [(file, header)
            for file, header in includes_in("store", "relay", "daemon", "ui", "sample")
            if header not in FOR_ALL and layer_of(header) > layer_of(file)] == []


def test_reader_reaches_no_network_code():
    assert [(file, header)
            for file, header in includes_in("ui", "daemon/config", "daemon/client")
            if not header.startswith(FOR_READER)] == []
