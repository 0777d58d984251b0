"""Running roostd and roost in a scratch folder. Tests get a Programs as the `programs` fixture.

    daemon = programs.roostd("--listen", "0")
    daemon.connect().publish(event)
    assert programs.roost("count").stdout == "1\\n"
"""

import os
import pathlib
import re
import signal
import subprocess
import time

from .clients import TIMEOUT, UnixClient, WebsocketClient

SOURCE = pathlib.Path(__file__).resolve().parents[3]
BUILD = pathlib.Path(os.environ.get("ROOST_BUILD_DIR", SOURCE / "build")).resolve()
TEST_DATA = pathlib.Path(os.environ.get("ROOST_TEST_DATA", SOURCE.parent / "shared" / "data"))
ROOSTD = BUILD / "daemon" / "server" / "roostd"
ROOST = BUILD / "daemon" / "cli" / "roost"
READER = BUILD / "ui" / "roost-reader"
LONG = os.environ.get("ROOST_TEST_LONG") == "1"

_FAULT = re.compile(r"Sanitizer|runtime error:|CRITICAL|^roostd: error: |assertion.* failed", re.M)


def wait_until(condition, what="the condition", timeout=TIMEOUT):
    """Returns the first true value of condition()."""
    deadline, pause = time.monotonic() + timeout, 0.002
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.05)
    return value


def assert_no_fault(stderr):
    assert not _FAULT.search(stderr), stderr


class Daemon:
    """One run of roostd."""

    def __init__(self, command, data_dir, log_path, **options):
        self.data_dir = data_dir
        self.socket_path = data_dir / "roostd.sock"
        self._log_path = log_path
        self._clients = []
        self._has_ended = False
        with open(log_path, "wb") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stderr=log, **options
            )

    @property
    def log(self):
        return self._log_path.read_text(errors="replace")

    def wait_ready(self):
        def is_ready():
            assert self.process.poll() is None, f"roostd exited:\n{self.log}"
            try:
                return self.status()["pid"]
            except (FileNotFoundError, ConnectionRefusedError):
                return False

        wait_until(is_ready, "roostd to start")

    def connect(self):
        self._clients.append(UnixClient(self.socket_path))
        return self._clients[-1]

    def websocket(self, address="127.0.0.1", **headers):
        self._clients.append(WebsocketClient(self.port, address, **headers))
        return self._clients[-1]

    def call(self, command, **arguments):
        client = UnixClient(self.socket_path)
        try:
            return client.call(command, **arguments)
        finally:
            client.close()

    def status(self):
        return self.call("status")

    @property
    def url(self):
        return self.status()["listener"]["urls"][0]

    @property
    def port(self):
        return int(self.url.rsplit(":", 1)[1])

    def wait(self, timeout=TIMEOUT):
        """Waits for it to end by itself, and returns its exit status."""
        try:
            status = self.process.wait(timeout)
        finally:
            self.kill()
        assert_no_fault(self.log)
        return status

    def stop(self):
        """SIGTERM, which must end it cleanly. Nothing, after wait() or kill()."""
        if not self._has_ended:
            self.process.send_signal(signal.SIGTERM)
            assert self.wait() == 0, self.log

    def kill(self):
        self._has_ended = True
        self.process.kill()
        self.process.wait()
        for client in self._clients:
            client.close()


class Programs:
    """Everything runs in `data_dir`, unless a call names another, and sees no real home folder."""

    def __init__(self, scratch):
        self.scratch = scratch
        self.data_dir = scratch / "data"
        self.data_dir.mkdir(mode=0o700)
        self._daemons = []
        unwanted = ("XDG_", "ROOST_DATA_DIR", "NOTIFY_SOCKET", "JOURNAL_STREAM")
        self.env = {
            **{name: text for name, text in os.environ.items() if not name.startswith(unwanted)},
            "HOME": str(scratch / "home"),
            "G_DEBUG": "fatal-criticals",
            "G_SLICE": "always-malloc",
        }

    def configure(self, text):
        """Replaces roost.conf."""
        (self.data_dir / "roost.conf").write_text(text)

    def roostd(self, *flags, wait=True, online=False, data_dir=None, env=None, **options):
        """Starts roostd and, if `wait`, returns when it answers.

        It runs --offline unless `flags` have --no-discovery, or `online` says that the test has
        replaced the built-in relays and names no host but its own.
        """
        data_dir = data_dir or self.data_dir
        if not online and "--no-discovery" not in flags:
            flags += ("--offline",)
        command = [ROOSTD, "--data-dir", data_dir, *map(str, flags)]
        log_path = self.scratch / f"roostd-{len(self._daemons)}.log"
        daemon = Daemon(command, data_dir, log_path, env={**self.env, **(env or {})}, **options)
        self._daemons.append(daemon)
        if wait:
            daemon.wait_ready()
        return daemon

    def roostd_once(self, *flags, status=0, **options):
        """Runs roostd --once to its end, which must be `status`."""
        daemon = self.roostd("--once", *flags, wait=False, **options)
        assert daemon.wait() == status, daemon.log
        return daemon

    def roost(self, *arguments, status=0, data_dir=None, env=None, **options):
        """Runs roost to its end, which must be `status` unless that is None."""
        env = {**self.env, "ROOST_DATA_DIR": str(data_dir or self.data_dir), **(env or {})}
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(
            [ROOST, *map(str, arguments)],
            capture_output=True, encoding="utf-8", timeout=TIMEOUT, env=env, **options,
        )
        assert_no_fault(result.stderr)
        assert status in (None, result.returncode), f"exit {result.returncode}: {result.stderr}"
        return result

    def close(self):
        try:
            for daemon in self._daemons:
                daemon.stop()
        finally:
            for daemon in self._daemons:
                daemon.kill()
