import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow.parquet as pq
import pytest
from helpers import RELEASED, ROOT, ids, raw_pixels, rewrite, shards, stored_views, uncount

from framemill import Dataset, UsageError


def check_against_rows(path, per):
    views, dataset = stored_views(path), Dataset(path, per=per)
    seen = []
    for number in random.Random(1).sample(range(len(dataset)), len(dataset)):
        clip = dataset[number]
        rows = views[clip["id"]]
        assert np.array_equal(clip["pixels"], raw_pixels(rows))
        assert clip["shape"] == list(clip["pixels"].shape)
        for column in ("frame_indices", "timestamps", "model_timestamps"):
            assert clip[column] == [value for row in rows for value in row[column]]
        assert clip.keys() - {"annotation"} == rows[0].keys() - {"images"}
        seen.append((clip["id"], clip["annotations"].index(clip["annotation"]) if per == "annotation" else 0))
    each = (lambda rows: len(rows[0]["annotations"])) if per == "annotation" else (lambda rows: 1)
    assert sorted(seen) == sorted((id, number) for id, rows in views.items() for number in range(each(rows)))


@pytest.mark.parametrize("per", ["view", "annotation"])
def test_items_are_the_stored_views_with_their_parts_joined(parted, tiny, per):
    assert max(pq.ParquetFile(shard).num_row_groups for shard in shards(parted)) > 2
    check_against_rows(parted, per)
    check_against_rows(tiny, per)


@pytest.mark.parametrize("per", ["view", "annotation"])
@pytest.mark.parametrize("options", [{"row_group_size": 1}, {"row_group_size": 4}, {"write_statistics": False}])
def test_shards_without_counts_are_counted_wherever_their_row_groups_end(parted, copy, per, options):
    path = copy(parted)
    rewrite(path, **options)
    uncount(path)
    check_against_rows(path, per)


def test_an_item_has_labels_and_parsed_annotations(tiny):
    (clip,) = (clip for clip in Dataset(tiny) if clip["video_id"] == "v5")
    assert (clip["label"], clip["label_index"], clip["caption"], clip["tensors"]) == ("5", 5, None, {})
    assert [row["turn"] for row in clip["annotations"]] == [0, 1, 2]


def test_changing_an_item_changes_no_other(parted):
    dataset = Dataset(parted, per="annotation")
    before = pickle.dumps(clip := dataset[0])
    clip["pixels"][:] = 0
    for column in ("timestamps", "shape", "annotation"):
        clip[column].clear()
    assert pickle.dumps(dataset[0]) == before


@pytest.mark.parametrize(("encoding", "layout", "levels"), [("png", "TCHW", 0), ("jpeg", "THWC", 4)])
def test_images_are_decoded_in_the_rows_layout(masked, encoding, layout, levels):
    path = masked(sampler="all", encoding=encoding, tensor=f"layout={layout}")
    (clip,) = Dataset(path)
    expected = np.arange(400)[:, None, None] // 4 + np.arange(400)[:, None] // 8 + [0, 30, 60]
    frames = clip["pixels"].transpose([layout.index(axis) for axis in "THWC"])
    assert clip["part_count"] == 3 and clip["pixels"].flags.c_contiguous
    assert np.abs(frames - np.stack([expected + 10 * frame for frame in range(5)])).max() <= levels


def test_floats_keep_their_type_and_masks_are_joined_along_time(masked):
    path = masked(recipe="sam3 size=400")
    (clip,), (rows,) = Dataset(path), stored_views(path).values()
    assert clip["pixels"].dtype == np.float16 and np.array_equal(clip["pixels"], raw_pixels(rows))
    assert clip["tensors"]["mask"].shape == (5, 400, 400)
    assert clip["tensors"]["mask"][:, 7, 7].tolist() == [0, 1, 2, 3, 4]
    assert clip["tensors"]["has_mask"].tolist() == [1] * 5


def test_the_released_dataset_opens():
    (rows,) = stored_views(RELEASED / "parquet").values()
    (clip,) = Dataset(RELEASED / "parquet")
    assert clip["pixels"].shape == (2, 4, 4, 3) and np.array_equal(clip["pixels"], raw_pixels(rows))
    assert ids(Dataset(RELEASED / "parquet", per="annotation")) == [clip["id"]]


def test_it_is_indexed_like_a_list(tiny):
    dataset = Dataset(tiny)
    assert dataset[-1]["id"] == dataset[np.int64(52)]["id"] == ids(dataset)[52]
    for number in (53, -54):
        with pytest.raises(IndexError, match=f"53 items in .* has no item {number}"):
            dataset[number]


def test_a_used_dataset_pickles_without_its_pixels_and_from_any_folder(parted, monkeypatch):
    monkeypatch.chdir(parted.parent)
    dataset = Dataset("out")
    first, pickled = dataset[0], pickle.dumps(dataset)
    monkeypatch.chdir(ROOT)
    assert len(pickled) < 10_000 and np.array_equal(pickle.loads(pickled)[0]["pixels"], first["pixels"])


def test_threads_may_share_it(tiny):
    dataset, numbers = Dataset(tiny), random.Random(1).choices(range(53), k=200)
    with ThreadPoolExecutor(8) as pool:
        assert ids(pool.map(dataset.__getitem__, numbers)) == ids(dataset[number] for number in numbers)


def test_it_keeps_one_file_open(tiny):
    dataset = Dataset(tiny)
    dataset[0]
    before = len(os.listdir("/dev/fd"))
    assert len(ids(dataset)) == 53 and len(shards(tiny)) > 3
    assert len(os.listdir("/dev/fd")) <= before


def run_python(code, *words):
    return subprocess.run([sys.executable, "-c", code, *words], cwd=ROOT / "python", check=True, capture_output=True)


def test_only_stream_imports_pytorch(tiny):
    code = """
import sys, framemill
clips = framemill.Dataset(sys.argv[1])
batch = framemill.collate([clips[n] for n in next(iter(framemill.ShapeSampler(clips, 2)))])
print(type(batch["pixels"]).__name__, len(batch["pixels"]), "torch" in sys.modules)"""
    assert run_python(code, tiny).stdout == b"ndarray 2 False\n"


def test_stream_works_where_pytorch_is_not_installed(tiny):
    code = """
import sys; sys.modules["torch"] = None
import framemill
stream = framemill.Stream(sys.argv[1], shuffle=True)
stream.set_epoch(3)
print(len({clip["id"] for clip in stream}), stream.state_dict()["taken"])"""
    assert run_python(code, tiny).stdout == b"53 [53]\n"


def test_mp4_clips_are_decoded_and_have_their_measures(masked, monkeypatch):
    flags = {"sampler": "all", "tensor": "layout=TCHW"}
    (raw,) = Dataset(masked(**flags))
    dataset = Dataset(masked(**flags, encoding="mp4", measure="brightness,motion"))
    clip = dataset[0]
    assert clip["pixels"].shape == raw["pixels"].shape
    assert np.abs(clip["pixels"].astype(int) - raw["pixels"]).mean() < 2
    assert clip["measures"]["motion"] == pytest.approx(10, abs=0.1)
    assert clip.keys() - raw.keys() == {"measures"}
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(UsageError, match="pip install av"):
        dataset[0]
