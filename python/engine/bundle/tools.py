"""Calls the programs that the build needs."""

import os
import subprocess
from collections.abc import Mapping


class BuildError(Exception):
    """Its message is all that a user needs to see."""


def call(purpose: str, *words: str | os.PathLike[str], environment: Mapping[str, str] | None = None) -> str:
    """Returns what a program printed."""
    done = subprocess.run(
        words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
    )
    said = done.stdout.decode(errors="replace")
    if done.returncode:
        raise BuildError(f"cannot {purpose}:\n{said}")
    return said
