"""Clients that are not ours: nostr-tools, and the examples of the manual as they are printed."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from support.nostr import Key
from support.programs import SOURCE, TIMEOUT

ALICE = Key("alice")
HERE = SOURCE / "tests" / "e2e"
EXAMPLES = re.findall(r"^```(sh|python|js)\n(.*?)^```", (SOURCE / "docs" / "socket.md").read_text(),
                      re.M | re.S)


def run(command, **options):
    if command[0] == "node" and not (shutil.which("node") and (HERE / "node_modules").exists()):
        pytest.skip("nostr-tools is not installed: run `npm ci` in tests/e2e")
    result = subprocess.run(command, cwd=HERE, capture_output=True, text=True, timeout=TIMEOUT,
                            **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_nostr_tools(daemon):
    events = [ALICE.event(9, str(n), created_at=n * 37 % 101) for n in range(400)]
    daemon.connect().publish(*events)
    known = json.dumps([[event["created_at"], event["id"]] for event in events])
    assert run(["node", "support/nostr-tools-client.js", daemon.url, known]) == "done\n"


@pytest.mark.parametrize("language, code", EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_the_examples_of_the_manual(programs, tmp_path, language, code):
    daemon = programs.roostd("--listen", 0, data_dir=tmp_path / "roost")
    daemon.connect().publish(ALICE.event(1, "A grey Heron by the weir"))
    interpreter = {"sh": ["sh", "-c"], "python": [sys.executable, "-c"],
                   "js": ["node", "--input-type=module", "-e"]}[language]

    # socat gives up after half a second of silence, which a busy machine can exceed.
    code = code.replace("4869", str(daemon.port)).replace("socat -", f"socat -t {TIMEOUT} -")
    output = run([*interpreter, code], env={**programs.env, "XDG_RUNTIME_DIR": str(tmp_path)})
    assert "A grey Heron by the weir" in output
