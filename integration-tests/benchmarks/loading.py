"""Times the Python package. Run it with a Python that has that package and the imports of peer.py."""

import argparse
import gc
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import peer
from common import ROOT, copies, generate
from torch.utils.data import DataLoader

import framemill

CLIPS, BATCH_SIZE = 480, 8


class Decoded:
    """What a loader does without a dataset: the clip of the vjepa2 recipe, from the video, for each item."""

    def __init__(self, folder: Path) -> None:
        self.videos = sorted(folder.iterdir())

    def __len__(self) -> int:
        return len(self.videos)

    def __getitem__(self, number: int) -> dict[str, Any]:
        return {"pixels": next(peer.clips("vjepa2", self.videos[number]))}


def medians(actions: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Takes turns, so that a machine's changing mood touches all sides alike."""
    seconds: dict[str, list[float]] = {name: [] for name in actions}
    for _ in range(rounds):
        for name, action in actions.items():
            gc.collect()  # Or one action pays for the garbage of another.
            start = time.perf_counter()
            action()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def epoch(clips: Any) -> None:
    shuffle = not isinstance(clips, framemill.Stream)
    workers = len(os.sched_getaffinity(0))
    loader = DataLoader(clips, BATCH_SIZE, shuffle, num_workers=workers, collate_fn=framemill.collate)
    assert sum(len(batch["pixels"]) for batch in loader) == len(clips)


def clips_a_second(videos: list[Path], work: Path, rounds: int) -> None:
    folder = copies(videos, work / "videos", max(1, CLIPS // len(videos)))
    sources: dict[str, Any] = {"torchcodec": Decoded(folder)}
    for encoding in ("raw", "jpeg", "png"):
        path = work / encoding
        sources[f"{encoding}, Dataset"] = framemill.run(folder, path, recipe="vjepa2", encoding=encoding)
        sources[f"{encoding}, Stream"] = framemill.Stream(path, shuffle=True)
        counts = json.loads((path / "dataset.json").read_text())["counts"]
        print(f"{encoding}: {counts['bytes'] / counts['clips'] / 1e6:.2f} MB a clip")
    seconds = medians({name: partial(epoch, clips) for name, clips in sources.items()}, rounds)
    for name, clips in sources.items():
        print(f"{name}: {len(clips) / seconds[name]:.1f} clips a second, {seconds['torchcodec'] / seconds[name]:.1f}x")


def linked(model: Path, path: Path, shards: int, counted: bool) -> Path:
    """Makes a dataset of many links to the one shard of another."""
    (path / "data").mkdir(parents=True)
    line = json.loads((model / "shards.jsonl").read_text())
    with (path / "shards.jsonl").open("w") as lines:
        for name in (f"{number}-{line['name']}" for number in range(shards)):
            (path / "data" / name).symlink_to(model / "data" / line["name"])
            kept = {key: value for key, value in line.items() if counted or key != "items"}
            print(json.dumps(kept | {"name": name}), file=lines)
    descriptor = json.loads((model / "dataset.json").read_text())
    descriptor["counts"] |= {"shards": shards, "clips": shards}
    (path / "dataset.json").write_text(json.dumps(descriptor))
    return path


def opening(work: Path, rounds: int) -> None:
    """Each shard has 256 MB in 16 row groups, and a clip in parts, so its rows do not tell its items."""
    (work / "one.txt").write_text("synthetic:black?frames=1700&height=224&width=224")
    framemill.run(work / "one.txt", model := work / "model", sampler="all", max_record_mib=16)
    few, many = (linked(model, work / str(shards), shards, counted=True) for shards in (2_000, 100_000))
    actions: dict[str, Callable[[], object]] = {
        "2,000 shards": partial(framemill.Dataset, few),
        "100,000 shards": partial(framemill.Dataset, many),
        "2,000 shards without counts": partial(framemill.Dataset, linked(model, work / "old", 2_000, counted=False)),
        "ShapeSampler on 2,000 shards": partial(framemill.ShapeSampler, framemill.Dataset(few), BATCH_SIZE),
    }
    for name, seconds in medians(actions, rounds).items():
        print(f"{name}: {seconds:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="+", choices=["clips", "opening"])
    parser.add_argument("--videos", type=Path, help="a folder of videos of 64 frames or more; else one is generated")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.environ["FRAMEMILL_COMMAND"] = str(ROOT / "framemill")
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if "opening" in options.workloads:
            opening(work, options.rounds)
        if "clips" in options.workloads:
            videos = sorted(options.videos.iterdir()) if options.videos else [generate(work / "a.mp4", "1280x720", 10)]
            clips_a_second(videos, work, options.rounds)


if __name__ == "__main__":
    main()
