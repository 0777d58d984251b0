"""The benchmark still runs, and its interfaces agree. No speed is judged here."""

import json
import subprocess
from pathlib import Path

import pytest

from support.programs import BUILD

RUN = Path(__file__).resolve().parents[1] / "bench" / "run"


def test_every_interface_gives_the_same_results(tmp_path):
    figures = tmp_path / "figures.json"
    subprocess.run([RUN, "--build", BUILD, "--sizes=2000", "--requests=2",
                    "--workload=--huge-author=200 --huge-thread=200 --same-second=200",
                    "--sections=import,queries,count,search,views,kv,pull,upkeep,live",
                    "--json", figures],
                   check=True, timeout=240)

    report = json.loads(figures.read_text())
    feed = {figure["column"]: figure["value"] for figure in report["figures"]
            if figure["row"] == "feed, 50 events"}
    assert set(feed) == {"results", "library", "library, slowest", "scan", "cli", "unix",
                         "websocket"}
    assert feed["results"] > 0


@pytest.mark.parametrize("section, verb, damage, fault", [
    ("import", "import", "sed 's/\"new\":/&1/'", "importing 1000 events"),
    ("upkeep", "export", "sed 1d", "export printed"),
    ("queries", "req", "tac", "feed, 50 events: cli gave other results"),
    ("views", "feed", "tac", "feed: cli gave other results"),
    ("kv", "get", "sed 's/\"value\":\"/&x/'", "get: cli gave other results"),
])
def test_wrong_output_is_a_fault(tmp_path, section, verb, damage, fault):
    (tmp_path / "daemon/cli").mkdir(parents=True)
    for folder in "tests", "daemon/server":
        (tmp_path / folder).symlink_to(BUILD / folder)
    real, wrapper = BUILD / "daemon/cli/roost", tmp_path / "daemon/cli/roost"
    wrapper.write_text(f"""#!/bin/sh
case " $* " in *" {verb} "*) '{real}' "$@" | {damage} ;; *) exec '{real}' "$@" ;; esac
""")
    wrapper.chmod(0o755)

    done = subprocess.run([RUN, "--build", tmp_path, "--sizes=1000", "--requests=2",
                           "--interfaces=cli", "--sections", section],
                          capture_output=True, text=True, timeout=240)
    assert done.returncode == 1
    assert fault in done.stderr
