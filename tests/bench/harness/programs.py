"""Starting programs, and measuring them from outside."""

import json
import os
import socket
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

Command = Sequence[str | Path]
Message = list[Any]

START_SECONDS = 60


class Failure(Exception):
    """Something went wrong that makes the figures worthless."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    memory: int  # the peak of what no file backs


def compact_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def failure(command: Command, status: int | None, said: bytes) -> Failure:
    ending = "did not start" if status is None else f"ended with status {status}"
    return Failure(f"{command[0]} {ending}: {said[-500:].decode(errors='replace').strip()}")


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@contextmanager
def running(command: Command, **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def time_process(command: Command, good: Sequence[int] = (0,)) -> tuple[float, bytes]:
    """The seconds from starting a short-lived program to its exit, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, close_fds=False)
    seconds = time.perf_counter() - start
    if done.returncode not in good:
        raise failure(command, done.returncode, done.stderr)
    return seconds, done.stdout


def unbacked_memory(pid: int) -> int:
    fields = Path(f"/proc/{pid}/status").read_text().partition("RssAnon:")[2].split()
    return int(fields[0]) * 1024 if fields else 0


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def measure(command: Command, log: Path, good: Sequence[int] = (0,),
            source: Path = Path(os.devnull), sink: IO[str] | int = subprocess.DEVNULL) -> Usage:
    """Runs a long job with `source` as its input, and `sink` as its output."""
    peak = 0
    ended = threading.Event()

    def watch(pid: int) -> None:
        nonlocal peak
        while not ended.wait(0.02):
            peak = max(peak, unbacked_memory(pid))

    with source.open("rb") as stdin, log.open("wb") as stderr:
        start = time.perf_counter()
        with running(command, stdin=stdin, stdout=sink, stderr=stderr) as process:
            watcher = threading.Thread(target=watch, args=[process.pid])
            watcher.start()
            try:
                # It is reaped only later, so that its pid stays its own while it is watched.
                os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
                seconds = time.perf_counter() - start
            finally:
                ended.set()
                watcher.join()
            if process.wait() not in good:
                raise failure(command, process.returncode, log.read_bytes())
    return Usage(seconds, peak)


def disk_usage(folder: Path) -> int:
    return sum(path.lstat().st_blocks * 512 for path in folder.rglob("*"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until_listening(process: subprocess.Popen[str], address: Path | int, log: Path) -> None:
    family, target = ((socket.AF_UNIX, str(address)) if isinstance(address, Path)
                      else (socket.AF_INET, ("127.0.0.1", address)))
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket(family) as probe:
            if probe.connect_ex(target) == 0:
                return
        time.sleep(0.0005)
    raise failure(process.args, process.returncode, log.read_bytes())
