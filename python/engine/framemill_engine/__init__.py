"""Starts the launcher that lies in this package, beside the jars and a Java runtime."""

import os
import sys
from pathlib import Path


def command() -> list[str]:
    """Returns the words that start the framemill command."""
    # The launcher needs the system's tools, and looks for conda's codecs beside each folder of the PATH.
    folders = [os.environ.get("PATH"), os.path.join(sys.prefix, "bin"), os.defpath]
    launcher = Path(__file__).resolve().parent / "bin/framemill"
    return ["/usr/bin/env", "PATH=" + os.pathsep.join(filter(None, folders)), "bash", str(launcher)]


def main() -> None:
    words = command()
    os.execv(words[0], [*words, *sys.argv[1:]])
