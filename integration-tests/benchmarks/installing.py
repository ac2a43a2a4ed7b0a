"""Times the way from `pip install` to a first dataset, each round in a new environment and home folder.

usage: installing.py WHEELS, a folder with both wheels
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3


def seconds(*words: str | Path, environment: dict[str, str] | None = None) -> float:
    start = time.monotonic()
    subprocess.run(words, env=environment, check=True, capture_output=True)
    return time.monotonic() - start


def one_round(wheels: list[Path], folder: Path) -> dict[str, float]:
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    programs = folder / "env/bin"
    figures = {"pip install, s": seconds(programs / "pip", "install", "--retries=0", *wheels)}
    for name in ("first", "second"):
        job = ["run", "--input=@samples", f"--output={folder / name}", "--recipe=vjepa2"]
        alone = {"PATH": os.fspath(programs), "HOME": os.fspath(folder)}
        figures[f"{name} job, s"] = seconds(programs / "framemill", *job, environment=alone)
    for name, pattern in {"installed": "env/lib/*/site-packages/framemill_engine/**/*", "caches": ".*/**/*"}.items():
        figures[f"{name}, MB"] = sum(file.lstat().st_size for file in folder.glob(pattern)) / 1e6
    return figures


def main(folder: str) -> None:
    wheels, rounds = sorted(Path(folder).glob("*.whl")), []
    for wheel in wheels:
        print(f"{wheel.name}, MB: {wheel.stat().st_size / 1e6:.2f}")
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as scratch:
            rounds.append(one_round(wheels, Path(scratch)))
    for name in rounds[0]:
        print(f"{name}: {statistics.median(figures[name] for figures in rounds):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
