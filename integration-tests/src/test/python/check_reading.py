"""Runs the snippets of docs/reading.md on a real dataset, and checks what they read.

usage: check_reading.py LIBRARY..., with a Python that has them: framemill, tensorflow, datasets, webdataset, duckdb;
or folders, for what Hugging Face makes of tars and exports
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[4]
SNIPPETS = re.findall(r"```python\n(.*?)```", (ROOT / "docs/reading.md").read_text(), re.DOTALL)
# 40 frames of 120 KiB, which a limit of 1 MiB cuts into five parts.
JOB = ["--sampler=uniform frames=40", "--resize=fixed height=160 width=256", "--maxRecordMiB=1"]
FLAGS = {
    "tensorflow": ["--format=tfrecord", "--encoding=jpeg"],
    "datasets": ["--encoding=jpeg"],
    "webdataset": ["--format=webdataset"],
}


def check(library: str) -> None:
    video = ROOT / "samples/three-shots.mkv"
    command = [ROOT / "framemill", "run", f"--input={video}", "--output=out", "--overwrite", *JOB]
    subprocess.run([*command, *FLAGS.get(library, [])], check=True, capture_output=True)
    names = {}
    exec(next(snippet for snippet in SNIPPETS if re.search(rf"^(import|from) {library}", snippet, re.MULTILINE)), names)
    clip = np.asarray(names["clip"])
    assert clip.shape == (40, 160, 256, 3) and clip.dtype == np.uint8, (clip.shape, clip.dtype)
    # Frames 16 to 23 are the still middle shot, so parts in another order would show.
    still = np.abs(clip.astype(int) - clip[20]).mean((1, 2, 3)) < 3
    assert np.flatnonzero(still).tolist() == list(range(16, 24)), still
    print(f"{library} reads the dataset")


def check_folders() -> None:
    """Hugging Face opens tars and an export as they are, though only a late clip has text."""
    import datasets

    rows = [{"id": str(n), "video": "synthetic:black?frames=2&height=16&width=16"} for n in range(40)]
    Path("list.jsonl").write_text("\n".join(map(json.dumps, [*rows[1:], rows[0] | {"caption": "a cat", "label": 3}])))
    for encoding, frames in (("raw", "npy"), ("mp4", "mp4")):
        flags = ["--sampler=all", "--measure=motion", "--format=webdataset", f"--encoding={encoding}"]
        subprocess.run(
            [ROOT / "framemill", "run", "--input=list.jsonl", f"--output=tars-{encoding}", *flags], check=True
        )
        loaded = datasets.load_dataset(f"tars-{encoding}", split="train")
        assert frames in loaded.features and Counter(loaded["txt"]) == {None: 39, "a cat": 1}, loaded
        assert {(row["label_index"], row["measures"]["motion"]) for row in loaded["json"]} == {(None, 0), (3, 0)}
    subprocess.run([ROOT / "framemill", "export", "tars-mp4", "clips"], check=True)
    loaded = datasets.load_dataset("clips", split="train")
    assert "video" in loaded.features and Counter(loaded["caption"]) == {"": 39, "a cat": 1}, loaded

    sweep = {"id": "sweep", "video": str(ROOT / "plugins/src/test/resources/audio/opus.mp4")}
    Path("sound.jsonl").write_text("\n".join(map(json.dumps, [*rows, sweep])))
    with_sound = ["--input=sound.jsonl", "--output=tars-sound", "--sampler=all", "--format=webdataset", "--audio"]
    subprocess.run([ROOT / "framemill", "run", *with_sound], check=True)
    sounds = datasets.load_dataset("tars-sound", split="train")["audio.npy"]
    assert Counter(sound and len(sound[0]) for sound in sounds) == {None: 40, 48000: 1}

    # Its cache must not outlive a change.
    next(Path("clips").glob("*.mp4")).unlink()
    subprocess.run([ROOT / "framemill", "export", "tars-mp4", "clips"], check=True)
    Path("list.jsonl").write_text(json.dumps(rows[1]))
    subprocess.run(
        [ROOT / "framemill", "run", "--input=list.jsonl", "--output=tars-mp4", "--prune", *flags], check=True
    )
    assert [len(datasets.load_dataset(name, split="train")) for name in ("clips", "tars-mp4")] == [39, 1]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HOME": folder, "NO_GCE_CHECK": "true"}
        os.chdir(folder)
        for name in sys.argv[1:]:
            check_folders() if name == "folders" else check(name)
