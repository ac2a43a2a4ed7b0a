"""Starts a job, by the framemill command."""

import io
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, overload
from urllib.parse import urlsplit

from pyarrow import fs

from ._dataset import Dataset
from ._errors import JobError, UsageError

_Location = str | os.PathLike[str]
_WRONG_USAGE = 2
_PREFIX = "framemill: "
_ERASE_LINE = "\x1b[K"


@overload
def run(  # type: ignore[overload-overlap]
    input: _Location, output: _Location | None = None, *, dry_run: Literal[True], **flags: object
) -> None: ...
@overload
def run(  # type: ignore[overload-overlap]
    input: _Location, output: _Location, *, format: Literal["tfrecord", "webdataset"], **flags: object
) -> None: ...
@overload
def run(input: _Location, output: _Location, **flags: object) -> Dataset: ...
def run(input: _Location, output: _Location | None = None, **flags: Any) -> Dataset | None:
    """Makes a dataset, or adds what it lacks, and shows the progress on standard error.

    Args:
        input: A video, folder, glob or manifest.
        output: The dataset's folder.
        flags: Those of `framemill run` in snake case, such as `max_record_mib=16`. None leaves a flag out, and a
            list is joined with commas.

    Returns:
        The dataset; None after a dry run, and for a format that `Dataset` does not read.

    Raises:
        UsageError: A flag or the input is wrong, or the command is not there.
        JobError: The job failed, too many videos did, or some are stale.
    """
    if not isinstance(input, str | os.PathLike):
        raise UsageError("input is one video, folder, glob or manifest; write a list of videos to a .txt file")
    given = {"input": input, "output": output} | flags
    words = {_flag(name): _word(name, value) for name, value in given.items() if value is not None}
    _execute([_find_command(), "run", *(f"--{flag}={word}" for flag, word in words.items())])
    if output is None or words.get("dryRun", "").lower() == "true":
        return None
    if (words.get("format") or "parquet").lower() != "parquet":
        return None
    return Dataset(output, filesystem=_same_server(words))


def _flag(name: str) -> str:
    return re.sub(r"_(.)", lambda letter: letter[1].upper(), re.sub(r"_mib$", "MiB", name))


def _word(name: str, value: object) -> str:
    if isinstance(value, Mapping):
        raise UsageError(f"{name} takes text, as on the command line: {name}='key=value key=value'")
    if isinstance(value, list | tuple):
        return ",".join(_word(name, element) for element in value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _find_command() -> str:
    if named := os.environ.get("FRAMEMILL_COMMAND"):
        if found := shutil.which(os.path.expanduser(named)):
            return found
        raise UsageError(f"FRAMEMILL_COMMAND is {named!r}, which is no program; set it to the framemill launcher")
    if found := shutil.which("framemill"):
        return found
    for folder in Path(__file__).resolve().parents:
        if (folder / "pom.xml").is_file() and (folder / "framemill").is_file():
            return str(folder / "framemill")
    raise UsageError(
        "the framemill command is not on the PATH; put the launcher of a checkout or a distribution there, or name"
        " it in FRAMEMILL_COMMAND"
    )


def _execute(command: list[str]) -> None:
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
        raise error(message or f"{command[0]} ended with status {job.returncode}")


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


def _same_server(words: Mapping[str, str]) -> fs.FileSystem | None:
    """Follows `--s3Endpoint` and `--gcsEndpoint`. As for the job, none of Google's credentials go over plain HTTP."""
    if words.get("s3Endpoint") and words["output"].startswith("s3://"):
        return fs.S3FileSystem(endpoint_override=words["s3Endpoint"])
    if not words.get("gcsEndpoint") or not words["output"].startswith("gs://"):
        return None
    server = urlsplit(words["gcsEndpoint"])
    return fs.GcsFileSystem(anonymous=server.scheme == "http", scheme=server.scheme, endpoint_override=server.netloc)
