"""Our NIP-77 against the one in npm's nostr-tools, each in both roles."""

import pathlib
import random

import pytest

from support.probe import Probe, built

OURS = [built("negentropy-probe")]
THEIRS = ["node", pathlib.Path(__file__).parent / "support/negentropy-peer.js"]


@pytest.mark.parametrize("client, relay", [(OURS, THEIRS), (THEIRS, OURS)], ids=["client", "relay"])
@pytest.mark.parametrize(
    "shared, only_client, only_relay, seconds, frame_limit",
    [(5000, 60, 70, 2000, 30000), (1500, 700, 900, 3, 4096), (0, 0, 1000, 100, 4096)],
    ids=["few-differ", "crowded-seconds-and-small-frames", "empty-client"],
)
def test_reconciles(client, relay, shared, only_client, only_relay, seconds, frame_limit):
    generator = random.Random(77)
    both, have, need = (
        [[1700000000 + generator.randrange(seconds), generator.randbytes(32).hex()]
         for _ in range(count)]
        for count in (shared, only_client, only_relay)
    )
    limit = str(frame_limit)
    with Probe(*client, "client", limit) as asking, Probe(*relay, "relay", limit) as answering:
        asking.write(both + have)
        answering.write(both + need)
        while (question := asking.read())[0] != "DONE":
            answering.write(question)
            answer = answering.read()
            asking.write(answer)
            assert len((question if client is OURS else answer)[-1]) <= 2 * frame_limit

    assert set(question[1]) == {item[1] for item in need}
    assert set(question[2]) == {item[1] for item in have}
