"""Runs one framemill command, and shows what it says."""

import io
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from . import _launcher, _results
from ._errors import JobError, UsageError
from ._flags import Flags

_WRONG_USAGE = 2
_PREFIX = "framemill: "
_ERASE_LINE = "\x1b[K"

_T = TypeVar("_T")


def execute(name: str, operands: Sequence[str], flags: Flags) -> None:
    command = [*_launcher.find(), name, *operands, *(f"--{flag}={word}" for flag, word in flags.items())]
    environment = dict(os.environ)
    if _shows_bars():
        # The launcher sees only our pipe.
        environment["FRAMEMILL_JAVA_OPTS"] = "-Dframemill.terminal=true " + os.environ.get("FRAMEMILL_JAVA_OPTS", "")
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
    ) as job:
        assert job.stdout
        try:
            message = _relay(io.TextIOWrapper(job.stdout, "utf-8", "replace", newline=""))
        except BaseException:
            job.terminate()
            job.wait()  # Until it has unlocked the folder, so that a cell can be run again at once.
            raise
    if job.returncode:
        error = UsageError if job.returncode == _WRONG_USAGE else JobError
        raise error(message or f"framemill {name} ended with status {job.returncode}")


def ask(kind: type[_T], name: str, operands: Sequence[str], flags: Flags, *, also_on_failure: bool = False) -> _T:
    """Runs a command, and returns its result."""
    with TemporaryDirectory(prefix="framemill") as folder:
        file = Path(folder, "result.json")
        try:
            execute(name, operands, flags | {"resultFile": str(file)})
        except JobError:
            if not (also_on_failure and file.exists()):
                raise
        try:
            return _results.parse(kind, json.loads(file.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise JobError(f"framemill {name} gave no result that this package can read: {error}") from error


def _shows_bars() -> bool:
    in_notebook = "ipykernel" in sys.modules
    return in_notebook or (sys.stderr.isatty() and os.environ.get("TERM", "dumb") != "dumb")


def _relay(lines: Iterable[str]) -> str:
    """Shows the command's output, and returns its last complaint."""
    complaint, bar_width = "", 0
    for line in lines:
        # A notebook goes back to the start of a line, but cannot erase it.
        text, ending = line.removeprefix(_ERASE_LINE).rstrip("\r\n"), "\r" if line.endswith("\r") else "\n"
        print(text.ljust(bar_width), end=ending, file=sys.stderr, flush=True)
        bar_width = len(text) if ending == "\r" else 0
        complaint = text.removeprefix(_PREFIX) if text.startswith(_PREFIX) else complaint
    return complaint
