"""Runs the installed `onrecord` command as a user does, in a folder of the test's own."""

import json
import os
import shutil
import subprocess
import sysconfig
import threading
from pathlib import Path

import pytest

EXECUTABLE = shutil.which("onrecord", path=sysconfig.get_path("scripts"))
# The same screen everywhere: no colour, one width and one encoding.
SETTINGS = {"FORCE_COLOR": "", "TTY_COMPATIBLE": "0", "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"}
# Only so that a command that hangs fails its test. It allows for the encoder's first download.
PATIENCE = 120


class Command:
    def __init__(self, folder):
        self.folder, self.environment, self.started = folder, os.environ | SETTINGS, []

    def run(self, *arguments, lines=()):
        """A line is text, bytes, or a dict that is sent as JSON."""
        done = subprocess.run(
            [EXECUTABLE, *arguments],
            input=b"".join(map(encoded, lines)),
            capture_output=True,
            cwd=self.folder,
            env=self.environment,
            timeout=PATIENCE,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def start(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [EXECUTABLE, *arguments], cwd=self.folder, env=self.environment, encoding="utf-8", **pipes
        )
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        self.started.append((process, watchdog))
        return process

    def turns(self, *lines, options=()):
        done = self.run("chat", "--json", *options, lines=lines)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def screens(self, *lines, options=()):
        """The welcome, and then what was drawn after each typed line."""
        done = self.run("chat", *options, lines=lines)
        assert done.returncode == 0, done.stderr
        welcome, *answers, _ = done.stdout.split("\n> ")
        return [welcome, *(answer.partition("\n")[2] for answer in answers)]

    def complaint(self, *arguments, lines=()):
        """The one line with which the command rejects its input."""
        done = self.run(*arguments, lines=lines)
        assert (done.returncode, done.stdout) == (2, "")
        [line] = done.stderr.splitlines()
        return line


def encoded(line):
    text = json.dumps(line) if isinstance(line, dict) else line
    return (text if isinstance(text, bytes) else text.encode()) + b"\n"


@pytest.fixture
def onrecord(tmp_path):
    command = Command(tmp_path)
    yield command
    for process, watchdog in command.started:
        watchdog.cancel()
        with process:
            process.kill()


@pytest.fixture
def diner(tmp_path):
    """The name of an app's file in the command's folder."""
    return Path(shutil.copy(Path(__file__).with_name("diner.py"), tmp_path)).name
