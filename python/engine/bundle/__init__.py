"""Builds what the engine's wheel holds: the tar's layout without its cluster runners, and a Java runtime."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from . import jars, runtime
from .platforms import Platform
from .tools import BuildError, call

__all__ = ["BuildError", "Platform", "assemble"]

_CHECKOUT = Path(__file__).resolve().parents[3]


def assemble(home: Path) -> None:
    if not (_CHECKOUT / "pom.xml").is_file():
        raise BuildError("the engine is built within Framemill's repository; install it from a checkout or a git URL")
    platform, jdk = Platform.current(), runtime.find_jdk()
    call("build the jars", _CHECKOUT / "framemill", "--version")
    shutil.rmtree(home, ignore_errors=True)
    (home / "bin").mkdir(parents=True)
    shutil.copy(_CHECKOUT / "framemill", home / "bin")
    shutil.copytree(_CHECKOUT / "samples", home / "samples")
    jars.trim(_CHECKOUT / "target/lib", home / "lib", platform)
    runtime.link(jdk, home / "runtime")
    _try(home)


def _try(home: Path) -> None:
    """A wheel from which too much was cut fails here, and not in a user's job."""
    with TemporaryDirectory() as scratch:
        environment = os.environ | {
            "FRAMEMILL_JAVA_HOME": "",
            # Libraries that were unpacked earlier must not stand in for missing ones.
            "JAVA_TOOL_OPTIONS": f"'-Dorg.bytedeco.javacpp.cachedir={scratch}/natives'",
            "XDG_CACHE_HOME": os.devnull,
        }
        job = ["run", "--input=@samples", f"--output={scratch}/out", "--recipe=vjepa2", "--encoding=jpeg"]
        call("run a job with what was bundled", home / "bin/framemill", *job, environment=environment)
