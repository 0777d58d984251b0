"""roost-sample, laid out as it is installed, with a stand-in for the reader."""

import json
import re
import shutil
import signal
import subprocess
import urllib.request

import pytest

from support.clients import TIMEOUT
from support.programs import BUILD, LONG, ROOST, ROOSTD, assert_no_fault, wait_until

SAMPLE = BUILD / "sample" / "roost-sample"

pytestmark = pytest.mark.skipif(not SAMPLE.exists(), reason="the sample is not built")


class Sample:
    def __init__(self, programs):
        self.programs = programs
        self.bin = programs.scratch / "bin"
        self.tmp = programs.scratch / "tmp"
        self.bin.mkdir()
        self.tmp.mkdir()
        shutil.copy(SAMPLE, self.bin)
        for program in ROOSTD, ROOST:
            (self.bin / program.name).symlink_to(program)
        self.process = None

    def start(self, *arguments, reader=None):
        """`reader` is the shell script that stands for roost-reader; without it, no display."""
        env = {**self.programs.env, "TMPDIR": str(self.tmp), "WAYLAND_DISPLAY": ""}
        env["DISPLAY"] = "unused" if reader else ""
        if reader:
            (self.bin / "roost-reader").write_text(f"#!/bin/sh\n{reader}\n")
            (self.bin / "roost-reader").chmod(0o700)
        self.process = subprocess.Popen(
            [self.bin / "roost-sample", *arguments],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", env=env,
        )

    def finish(self, status=0):
        """The pipes close only once every program that the sample started has gone."""
        stdout, stderr = self.process.communicate(timeout=TIMEOUT)
        assert_no_fault(stderr)
        assert self.process.returncode == status, stderr
        assert list(self.tmp.iterdir()) == []
        assert not (self.programs.scratch / "home").exists()
        return stdout, stderr

    def view(self, *arguments):
        folder = wait_until(lambda: next(self.tmp.iterdir(), None), "the scratch folder")
        result = self.programs.roost(*arguments, "--json", data_dir=folder)
        return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def sample(programs):
    running = Sample(programs)
    yield running
    if running.process and running.process.poll() is None:
        running.process.kill()
        running.process.communicate()


def test_with_no_display_it_prints_the_feed_and_a_search(sample):
    sample.start()
    stdout, stderr = sample.finish()
    feed, search = stdout.split("$ roost search coffee")
    assert "This is a sample" in stderr
    assert "Wren (sample)" in feed and "今日の写真です" in feed
    assert "Coffee, mostly." in search and "Coffee, mostly." not in feed


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_it_serves_pictures_and_a_signal_leaves_nothing(sample, stop):
    sample.start(reader="exec sleep 600")
    pictures = wait_until(
        lambda: [item["author"]["picture"] for item in sample.view("feed")
                 if "picture" in item["author"]]
    )
    assert pictures[0].startswith("http://127.0.0.1:")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(pictures[0], timeout=TIMEOUT) as reply:
        assert reply.read().startswith(b"\x89PNG")
    sample.process.send_signal(stop)
    sample.finish()


def test_the_reader_gets_the_folder_and_the_arguments(sample):
    sample.start("--offline", reader='test -S "$2/roostd.sock" && echo "$@"')
    stdout, _ = sample.finish()
    assert re.fullmatch(r"--data-dir \S+/roost-sample-\w+ --offline\n", stdout)


def test_a_reader_that_fails_is_reported(sample):
    sample.start(reader="exit 3")
    assert "roost-reader failed" in sample.finish(status=1)[1]


def test_it_cannot_be_pointed_at_a_real_store(sample):
    sample.start("--data-dir", sample.programs.data_dir, reader="exit 0")
    assert "--data-dir" in sample.finish(status=2)[1]


@pytest.mark.skipif(not LONG, reason="waits for the relay's next post")
def test_it_keeps_posting(sample):
    sample.start(reader="exec sleep 600")
    wait_until(lambda: sample.view("search", "biscuits"), "a live post")
    sample.process.terminate()
    sample.finish()
