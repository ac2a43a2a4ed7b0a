"""Datasets that the real job writes, once for all tests."""

import json
import os
import shutil

import numpy as np
import pytest
from helpers import ROOT, noise
from PIL import Image

import framemill

os.environ.setdefault("FRAMEMILL_COMMAND", str(ROOT / "framemill"))
os.environ |= {"NO_GCE_CHECK": "true", "AWS_EC2_METADATA_DISABLED": "true"}


def write(folder, rows, **flags):
    (folder / "videos.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    framemill.run(folder / "videos.jsonl", folder / "out", max_failed_fraction=0, **flags)
    return folder / "out"


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """53 clips of three shapes. Video n has n % 3 + 1 manifest rows."""
    rows = [
        {"id": f"v{n}", "video": noise(2 + n % 3, 4, 6), "label": n, "turn": turn}
        for n in range(53)
        for turn in range(n % 3 + 1)
    ]
    return write(tmp_path_factory.mktemp("tiny"), rows, sampler="all")


@pytest.fixture(scope="session")
def parted(tmp_path_factory):
    """Two views of each clip, in 1 to 30 parts. The longest spans row groups."""
    rows = [
        {"id": f"v{n}", "video": noise(frames, 200, 300), "caption": f"café {turn}"}
        for n, frames in enumerate([1, 9, 3, 17, 240])
        for turn in range(n % 2 + 1)
    ]
    flags = {"sampler": "all", "resize": "vjepa2 crop=200 views=2", "max_record_mib": 1}
    return write(tmp_path_factory.mktemp("parted"), rows, **flags)


@pytest.fixture(scope="session")
def masked(tmp_path_factory):
    """Five frames with a mask each, as a function of the job's flags. A part has one frame or two."""
    sources = tmp_path_factory.mktemp("sources")
    for name in ("frames", "masks"):
        (sources / name).mkdir()
    slope = np.arange(400)[:, None, None] // 4 + np.arange(400)[:, None] // 8 + [0, 30, 60]
    for frame in range(5):
        Image.fromarray((slope + 10 * frame).astype(np.uint8)).save(sources / f"frames/{frame}.png")
        Image.new("L", (400, 400), frame).save(sources / f"masks/{frame}.png")
    rows = [{"video": str(sources / "frames"), "mask": str(sources / "masks")}]
    return lambda **flags: write(tmp_path_factory.mktemp("masked"), rows, max_record_mib=1, **flags)


@pytest.fixture
def copy(tmp_path):
    return lambda dataset: shutil.copytree(dataset, tmp_path / "a copy, 100%")
