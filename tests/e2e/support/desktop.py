"""A screen and an accessibility bus of the tests' own, so that nothing reaches the user's."""

import atexit
import functools
import os
import pathlib
import subprocess
import tempfile

REGISTRY = "/usr/libexec/at-spi2-registryd"

# No service files: nothing is started behind the tests' back.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""

GTK_SETTINGS = "[Settings]\ngtk-enable-animations=false\n"


class Desktop:
    def __init__(self, folder):
        self._processes = []
        display = self._start(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24",
                               "-nolisten", "tcp", "-noreset"])
        (folder / "bus.conf").write_text(BUS_CONFIG.format(folder=folder))
        bus = self._start(["dbus-daemon", "--config-file", folder / "bus.conf", "--print-address"])
        (folder / "config" / "gtk-4.0").mkdir(parents=True)
        (folder / "config" / "gtk-4.0" / "settings.ini").write_text(GTK_SETTINGS)
        self.environment = {
            "DISPLAY": f":{display}",
            "DBUS_SESSION_BUS_ADDRESS": bus,
            "AT_SPI_BUS_ADDRESS": bus,
            "GDK_BACKEND": "x11",
            "GSK_RENDERER": "cairo",
            "GSETTINGS_BACKEND": "memory",
            "GIO_USE_VFS": "local",
            "ADW_DISABLE_PORTAL": "1",
            "LC_ALL": "C.UTF-8",
            "LANGUAGE": "",
            "XDG_CONFIG_HOME": str(folder / "config"),
            "XDG_DATA_HOME": str(folder / "data"),
        }
        self._processes.append(self._spawn([REGISTRY], env={**os.environ, **self.environment}))
        self.run("gdbus", "wait", "--session", "--timeout", "60", "org.a11y.atspi.Registry")
        self.run("xdotool", "mousemove", 1279, 899)

        os.environ["AT_SPI_BUS_ADDRESS"] = bus
        import pyatspi

        self.atspi = pyatspi

    @staticmethod
    def _spawn(command, **options):
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                                text=True, **options)

    def _start(self, command):
        """Returns the first line that the command prints."""
        self._processes.append(self._spawn(command))
        return self._processes[-1].stdout.readline().strip()

    def run(self, *command):
        return subprocess.run([str(word) for word in command], check=True, capture_output=True,
                              text=True, env={**os.environ, **self.environment}).stdout

    def close(self):
        for process in reversed(self._processes):
            process.terminate()
            process.communicate()


@functools.cache
def shared_desktop():
    """One for the whole process, since the AT-SPI library connects only once."""
    folder = tempfile.TemporaryDirectory(prefix="roost-desktop-")
    atexit.register(folder.cleanup)
    desktop = Desktop(pathlib.Path(folder.name))
    atexit.register(desktop.close)
    return desktop
