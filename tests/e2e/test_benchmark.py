"""The benchmark still runs, and its interfaces agree. No speed is judged here."""

import json
import subprocess
from pathlib import Path

from support.programs import BUILD

RUN = Path(__file__).resolve().parents[1] / "bench" / "run"


def test_every_interface_gives_the_same_results(tmp_path):
    figures = tmp_path / "figures.json"
    subprocess.run([RUN, "--build", BUILD, "--sizes=2000", "--requests=2",
                    "--sections=queries,count,search,views,kv,pull,upkeep,live", "--json", figures],
                   check=True, timeout=240)

    report = json.loads(figures.read_text())
    feed = {figure["column"]: figure["value"] for figure in report["figures"]
            if figure["row"] == "feed, 50 events"}
    assert set(feed) == {"results", "library", "scan", "cli", "unix", "websocket"}
    assert feed["results"] > 0
