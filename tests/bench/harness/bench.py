"""What every section works with: the programs, one size's workload, and stores filled with it."""

import json
import shlex
import shutil
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .corpus import Corpus, read_extremes, sample_events
from .programs import (Command, Failure, Usage, free_port, measure, output_of, running,
                       wait_until_listening)
from .report import Report

ROOST = "Roost"
STRFRY = "strfry"

# Its defaults would refuse the workload's old events, long follow lists and large filters.
STRFRY_SETTINGS = """db = "{folder}"
dbParams {{ mapsize = 137438953472 }}
events {{
  maxEventSize = 1048576
  rejectEventsOlderThanSeconds = 2000000000
  maxNumTags = 20000
  maxTagValSize = 65535
}}
relay {{
  bind = "127.0.0.1"
  port = {port}
  nofiles = 0
  maxWebsocketPayloadSize = 4194304
}}
"""


@dataclass(frozen=True)
class Daemon:
    pid: int
    socket: Path
    port: int


class Bench:
    def __init__(self, options: Namespace, events: int, report: Report) -> None:
        self.options = options
        self.report = report
        self.timer: Path = options.build / "tests/bench/timer/roost-timer"
        self.roostd: Path = options.build / "daemon/server/roostd"
        self.adapters: dict[str, Path] = dict(options.adapter)
        self.peers = [*self.adapters] + ([STRFRY] if options.strfry else [])
        self.is_complete: dict[str, bool] = {}  # for each peer whose store has been checked
        self.folder: Path = options.work / str(events)
        self.log = self.folder / "log"
        self.corpus = self._generate(events)

    def _generate(self, events: int) -> Corpus:
        """A folder that was kept is used again only if its workload is the one asked for."""
        options = self.options
        arguments = [f"--count={events}", f"--seed={options.seed}", f"--follows={options.follows}",
                     *shlex.split(options.workload)]
        path, stamp = self.folder / "events.jsonl", self.folder / "events.options"
        if not stamp.exists() or stamp.read_text() != shlex.join(arguments):
            if stamp.exists():
                shutil.rmtree(self.folder)
            self.folder.mkdir(exist_ok=True)
            output_of([options.build / "tests/bench/workload/roost-workload", *arguments, path])
            stamp.write_text(shlex.join(arguments))
        cast = json.loads(output_of([self.timer, "cast", str(options.seed), str(options.follows)]))
        return Corpus(path, events, sample_events(path, options.seed), read_extremes(arguments),
                      **cast)

    def roost(self, *arguments: str | Path, folder: Path | None = None) -> Command:
        return [self.options.build / "daemon/cli/roost", "--data-dir", folder or self.store(),
                *arguments]

    def empty_folder(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / name).mkdir(mode=0o700)
        return self.folder / name

    def _strfry(self, verb: str, port: int = 0) -> Command:
        settings = self.folder / "strfry.conf"
        settings.write_text(STRFRY_SETTINGS.format(folder=self.folder / STRFRY, port=port))
        return [self.options.strfry, f"--config={settings}", verb]

    def import_into(self, folder: Path, again: bool = False) -> Usage:
        """Fails unless the summary accounts for every event."""
        corpus, path = self.corpus, self.folder / "summary.json"
        with path.open("w") as sink:
            usage = measure(self.roost("import", "--json", corpus.path, folder=folder), self.log,
                            good=[int(corpus.forgeries > 0)], sink=sink)
        summary: dict[str, int] = json.loads(path.read_text())
        if sum(summary.values()) != corpus.events or summary["rejected"] != corpus.forgeries:
            raise Failure(f"importing {corpus.events} events, of which {corpus.forgeries} are "
                          f"forged, gave {summary}")
        if again and summary["new"] > 0:
            raise Failure(f"importing the same events again gave {summary}")
        return usage

    def fill(self, name: str) -> Usage:
        """Imports the workload into a new store of Roost's or of a peer's."""
        stamp = self.folder / f"{name}.filled"
        stamp.unlink(missing_ok=True)
        folder = self.empty_folder(name)
        if name == ROOST:
            usage = self.import_into(folder)
            measure(self.roost("account", self.corpus.account, folder=folder), self.log)
        elif name == STRFRY:
            usage = measure(self._strfry("import"), self.log, source=self.corpus.path)
        else:
            usage = measure([self.adapters[name], "import", folder, self.corpus.path], self.log)
        stamp.touch()
        return usage

    def store(self, name: str = ROOST) -> Path:
        if not (self.folder / f"{name}.filled").exists():
            self.fill(name)
        return self.folder / name

    @contextmanager
    def _serving(self, command: Command, *addresses: Path | int) -> Iterator[subprocess.Popen[str]]:
        path = self.folder / f"{Path(command[0]).name}.log"
        with path.open("w") as log, running(command, stdout=log, stderr=log) as process:
            for address in addresses:
                wait_until_listening(process, address, path)
            yield process

    @contextmanager
    def daemon(self, settled: bool = True) -> Iterator[Daemon]:
        """A settled one has finished checking the store, which it does at every start."""
        port, socket = free_port(), self.store() / "roostd.sock"
        command = [self.roostd, "--data-dir", self.store(), "--offline", "--listen", str(port)]
        with self._serving(command, socket, port) as process:
            status = self.roost("status", "--json")
            while settled and json.loads(output_of(status))["upkeep"]["busy"]:
                time.sleep(0.05)
            yield Daemon(process.pid, socket, port)

    @contextmanager
    def strfry_relay(self) -> Iterator[int]:
        self.store(STRFRY)
        port = free_port()
        with self._serving(self._strfry("relay", port), port):
            yield port
