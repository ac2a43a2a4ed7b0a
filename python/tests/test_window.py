"""Windows of longer clips, and transforms."""

import random

import numpy as np
import pyarrow as pa
import pytest
from helpers import ROOT, rewrite

import framemill
from framemill._folder import Folder


def check(dataset, frames, step):
    """Returns the windows, each with the clip that it is of."""
    random.seed(1)
    pairs = list(
        zip(framemill.Dataset(dataset, window=frames, window_step=step), framemill.Dataset(dataset), strict=True)
    )
    for part, whole in pairs:
        start = whole["frame_indices"].index(part["frame_indices"][0])
        cut = slice(start, start + frames * step, step)
        assert part["shape"][0] == min(frames, len(whole["pixels"][::step]))
        assert np.array_equal(part["pixels"], whole["pixels"][cut])
        assert part["timestamps"] == whole["timestamps"][cut] and part["sample_fps"] == whole["sample_fps"] / step
        assert part.keys() == whole.keys()
        if "mask" in whole["tensors"]:
            assert np.array_equal(part["tensors"]["mask"], whole["tensors"]["mask"][cut])
    return pairs


@pytest.mark.parametrize(("frames", "step"), [(1, 1), (12, 1), (4, 11)])
def test_a_window_is_cut_across_parts_and_row_groups(parted, tiny, frames, step):
    check(parted, frames, step)
    check(tiny, frames, step)


@pytest.mark.parametrize("encoding", ["jpeg", "mp4"])
def test_every_encoding_has_windows_with_their_masks(masked, encoding):
    check(masked(sampler="all", encoding=encoding), 2, 2)


def test_a_file_of_another_writers_has_them_too(tiny, copy):
    rewrite(out := copy(tiny), use_dictionary=False)
    check(out, 2, 1)


def test_only_the_windows_raw_frames_are_read(parted, monkeypatch):
    class Counting:
        def __init__(self, file):
            self.file, self.closed, self.seek, self.tell = file, False, file.seek, file.tell

        def read(self, count):
            sizes.append(count)
            return self.file.read(count)

    clips, sizes, opened = framemill.Dataset(parted, window=2), [], Folder.open
    (number, _) = clips.find("v4")
    monkeypatch.setattr(Folder, "open", lambda *words: pa.PythonFile(Counting(opened(*words)), "r"))
    assert clips[number]["pixels"].nbytes <= sum(sizes) < 500_000


def test_a_window_has_the_sound_of_its_frames(tmp_path):
    framemill.run(ROOT / "plugins/src/test/resources/audio/aac.mp4", tmp_path, sampler="fps rate=4", audio=True)
    ((part, whole),) = check(tmp_path, 3, 1)
    start = 4000 * whole["frame_indices"].index(part["frame_indices"][0])
    assert np.array_equal(part["audio"], whole["audio"][:, start : start + 12000])


def test_a_streams_windows_follow_its_seed_and_epoch(parted):
    def starts(epoch):
        stream = framemill.Stream(parted, window=2, transform=lambda clip: clip["frame_indices"][0])
        stream.set_epoch(epoch)
        return list(stream)

    assert starts(0) == starts(0) != starts(1)
