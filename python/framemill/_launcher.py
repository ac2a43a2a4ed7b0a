"""Finds the framemill command."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import warnings
from functools import cache
from pathlib import Path

from ._errors import UsageError
from ._version import __version__


def find() -> list[str]:
    """Returns the words that start it.

    The engine's package comes before the PATH, which in a notebook is often another environment's.
    """
    if named := os.environ.get("FRAMEMILL_COMMAND"):
        if found := shutil.which(os.path.expanduser(named)):
            return _checked(found)
        raise UsageError(f"FRAMEMILL_COMMAND is {named!r}, which is no program; set it to the framemill launcher")
    if engine := next(iter(importlib.metadata.distributions(name="framemill-engine")), None):
        _compare("framemill-engine", engine.version)
        words: list[str] = importlib.import_module("framemill_engine").command()
        return words
    if found := shutil.which("framemill"):
        return _checked(found)
    for folder in Path(__file__).resolve().parents:
        if (folder / "pom.xml").is_file() and (folder / "framemill").is_file():
            return [str(folder / "framemill")]
    raise UsageError(
        "this package only reads datasets without its engine; install framemill-engine from where you got it, as in"
        " 'pip install ./python/engine', or name a framemill command in FRAMEMILL_COMMAND"
    )


def _checked(program: str) -> list[str]:
    if version := _version_of(program):
        _compare(program, version)
    return [program]


@cache
def _version_of(program: str) -> str | None:
    """A program that cannot tell will say what is wrong when it is given its work."""
    said = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout
    match = re.search(rb"^framemill (\S+)$", said, re.MULTILINE)
    return match[1].decode() if match else None


def _compare(engine: str, version: str) -> None:
    if version != __version__:
        warnings.warn(
            f"the framemill package is version {__version__}, but {engine} is {version}; install one version of both,"
            " and start Python again",
            stacklevel=1,
        )
