"""roost-reader as a user meets it: through the accessibility tree, the keyboard and the mouse."""

import copy
import os
import pathlib
import re
import signal
import subprocess
import time

import pytest

from .clients import TIMEOUT, UnixClient
from .desktop import shared_desktop
from .nostr import dumps
from .programs import READER, wait_until

COMPLAINT = re.compile(r"-(WARNING|CRITICAL|ERROR) \*\*|Sanitizer|runtime error")
FRAME = 5  # pixels that GTK draws around a window when there is no compositor


class Reader:
    def __init__(self, desktop, data_dir, arguments, environment):
        self.desktop = desktop
        self._log = data_dir / "reader.log"
        with open(self._log, "w") as log:
            self.process = subprocess.Popen(
                [READER, "--data-dir", data_dir, *arguments], stdout=log, stderr=log,
                env={**environment, **desktop.environment})
        self.pid = self.process.pid

    def log(self):
        return self._log.read_text(errors="replace")

    def wait_for(self, condition, what):
        """Returns the first true value of the condition."""
        from gi.repository import GLib

        deadline = time.monotonic() + TIMEOUT
        while True:
            assert self.process.poll() is None, f"the reader is gone:\n{self.log()}"
            try:
                if result := condition():
                    return result
            except (GLib.Error, NotImplementedError):
                pass  # a widget went away while it was being looked at
            assert time.monotonic() < deadline, f"no {what} among {self.names()}\n{self.log()}"
            time.sleep(0.03)

    def descendant(self):
        """The reader that this one has started through other programs. They share the log."""
        other = copy.copy(self)
        other.pid = self.wait_for(lambda: _find_reader_beneath(self.pid), "second reader")
        return other

    def _root(self):
        for application in self.desktop.atspi.Registry.getDesktop(0):
            if application is not None and application.get_process_id() == self.pid:
                application.set_cache_mask(self.desktop.atspi.cache.NONE)
                return application
        return None

    def _walk(self, node, leaves=()):
        """Each node beneath with its role, but nothing beneath the roles in `leaves`."""
        for child in node or ():
            if child is not None:
                role = child.getRoleName()
                yield child, role
                if role not in leaves:
                    yield from self._walk(child, leaves)

    def names(self, within=None):
        return [node.name for node, _ in self._walk(within or self._root()) if node.name]

    def look(self, text, role=None, within=None):
        """The first node whose name holds the text, or None."""
        leaves = (role,) if role == "list item" else ()
        nodes = self._walk(within or self._root(), leaves)
        return next((n for n, r in nodes if role in (None, r) and text in n.name), None)

    def all(self, text, role):
        return [n for n, r in self._walk(self._root()) if r == role and text in n.name]

    def find(self, text, role=None, within=None):
        def found():
            node = self.look(text, role, within)
            return node is not None and [node]  # a node without children is false

        return self.wait_for(found, repr(text))[0]

    def shows(self, text):
        return self.wait_for(lambda: [self.look(text) is not None], "steady window")[0]

    def note(self, text):
        return self.find(text, "list item")

    def wait_until_gone(self, text, role=None):
        self.wait_for(lambda: self.look(text, role) is None, f"end of {text!r}")

    def box(self, node):
        return node.queryComponent().getExtents(self.desktop.atspi.WINDOW_COORDS)

    def notes_in_view(self):
        """(name, top) of the rows of the feed that can be seen, from the top down."""
        feed = self.look("Notes", "list")
        if feed is None:
            return []
        view = self.box(feed)
        rows = [(row.name, self.box(row)) for row in feed if row.getRoleName() == "list item"]
        return [(name, box.y) for name, box in rows
                if box.y + box.height > view.y and box.y < view.y + view.height]

    def act(self, node, name):
        actions = node.queryAction()
        names = [actions.getName(index).lower() for index in range(actions.nActions)]
        assert actions.doAction(names.index(name))

    def press(self, text, within=None):
        self.act(self.find(text, "push button", within), "click")

    def open_note(self, text):
        self.act(self.note(text), "note.open")

    def enter(self, name, text):
        """Replaces the text of an entry."""

        def entry():
            nodes = self._walk(self._root())
            return [n for n, role in nodes if role in ("text", "entry") and name in n.name]

        self.wait_for(entry, f"entry {name!r}")[0].queryEditableText().setTextContents(text)

    def window(self):
        """The X id of the newest window, but for tooltips and menus, which have no title."""

        def search():
            try:
                windows = self.desktop.run("xdotool", "search", "--onlyvisible", "--pid",
                                           self.pid).split()
                return [window for window in windows
                        if self.desktop.run("xdotool", "getwindowname", window) != "roost-reader\n"]
            except subprocess.CalledProcessError:
                return None

        return max(self.wait_for(search, "window"), key=int)

    def width(self):
        """Of the newest window, less its frame."""
        geometry = self.desktop.run("xdotool", "getwindowgeometry", "--shell", self.window())
        return int(re.search(r"WIDTH=(\d+)", geometry)[1]) - 2 * FRAME

    def resize(self, width, height):
        self.desktop.run("xdotool", "windowsize", self.window(), width + 2 * FRAME,
                         height + 2 * FRAME)

    def keys(self, *keys):
        self.desktop.run("xdotool", "windowfocus", "--sync", self.window(), "key", *keys)

    def click(self, node, x=10, y=10):
        """With the mouse, at a point inside the node."""
        box = self.box(node)
        self.desktop.run("xdotool", "mousemove", "--window", self.window(), box.x + FRAME + x,
                         box.y + FRAME + y, "click", 1, "mousemove", 1279, 899)

    def close(self, status=0):
        """Ends it as a log-out would, and fails on any warning that it has printed."""
        self.process.terminate()
        self.process.wait(TIMEOUT)
        assert not COMPLAINT.search(self.log()), self.log()
        assert self.process.returncode == status, self.log()


class Session:
    """One user's data folder, with their readers and the daemons that those start."""

    def __init__(self, programs):
        self.programs = programs
        self._readers = []

    def store(self, *events):
        self.programs.roost("import", "-", input="\n".join(map(dumps, events)))

    def use_relay(self, relay):
        """Lets the daemon go online, to this relay and no other host."""
        self.programs.roost("config", "set", "relay", relay.url)
        self.programs.roost("config", "set", "no-discovery", "true")

    def read(self, *arguments, online=False):
        """Starts a reader. `online` is for tests that have called use_relay()."""
        # GTK and Fontconfig keep much until the end, which LeakSanitizer would report.
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        self._readers.append(Reader(shared_desktop(), self.programs.data_dir,
                                    arguments + (() if online else ("--offline",)),
                                    {**self.programs.env, "ASAN_OPTIONS": sanitizer}))
        return self._readers[-1]

    def daemon_pid(self):
        """None unless a daemon answers on this folder's socket."""
        try:
            client = UnixClient(self.programs.data_dir / "roostd.sock")
            pid = client.call("status")["pid"]
            client.close()
            return pid
        except (OSError, EOFError):
            return None

    def close(self):
        try:
            for reader in self._readers:
                if reader.process.returncode is None:
                    reader.close()
        finally:
            for reader in self._readers:
                reader.process.kill()
            if pid := self.daemon_pid():
                os.kill(pid, signal.SIGTERM)
                wait_until(lambda: not _is_running(pid), "roostd to stop")


def _find_reader_beneath(pid):
    try:
        children = pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        for child in children:
            arguments = pathlib.Path(f"/proc/{child}/cmdline").read_text().split("\0")
            # A child that has yet to call exec still has its parent's command line.
            if arguments[0] == str(READER) and os.readlink(f"/proc/{pid}/exe") != str(READER):
                return int(child)
    except OSError:
        return None
    return next(filter(None, map(_find_reader_beneath, children)), None)


def _is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/cmdline").read_bytes() != b""
    except OSError:
        return False


@pytest.fixture(name="session")
def session_fixture(programs):
    """A reader that prints a warning, or does not end cleanly, fails the test."""
    if not READER.exists():
        pytest.skip("the reader is not built")
    session = Session(programs)
    yield session
    session.close()
