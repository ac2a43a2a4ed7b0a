"""The commands other than `run`, and their results."""

import json
import shutil

import numpy as np
import pytest
import torch
from helpers import ROOT, describe, noise, shards
from pyarrow import fs

import framemill
from framemill import Dataset, DatasetError, JobError, UsageError


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The three samples, each of its own class, and a video that fails."""
    folder = tmp_path_factory.mktemp("commands")
    videos = sorted((ROOT / "samples").iterdir())
    rows = [{"id": video.stem, "video": str(video), "label": video.stem} for video in videos]
    (folder / "videos.json").write_text(json.dumps([*rows, {"id": "gone", "video": "gone.mp4", "label": "zoom"}]))
    (folder / "classes.txt").write_text("".join(f"{video.stem}\n" for video in videos))
    flags = {"recipe": "vjepa2 frames=4 crop=32", "measure": "motion", "max_failed_fraction": 0.5}
    framemill.run(folder / "videos.json", folder / "out", label_map=folder / "classes.txt", **flags)
    return folder / "out"


@pytest.fixture
def out(original, copy):
    return copy(original)


def test_probe_says_what_a_job_then_stores(original):
    found = framemill.probe("@samples/zoom.mp4", recipe="vjepa2 frames=4 crop=32", measure="motion", keep="motion>99")
    stored = Dataset(original)["zoom"]
    assert (found.id, found.frames, found.keyframes, found.duration, found.sound) == ("zoom.mp4", 150, 3, 5, [])
    assert (found.height, found.width) == (stored["source_height"], stored["source_width"])
    (clip,) = found.clips
    assert (clip.frame_indices, clip.timestamps) == (stored["frame_indices"], stored["timestamps"])
    assert (clip.shape, clip.measures, clip.dropped_by) == (stored["shape"], stored["measures"], "motion>99")


def test_probe_lists_all_clips_and_takes_any_file_name(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "samples/zoom.mp4", "--help")
    assert len(framemill.probe("--help", recipe="vjepa2 frames=2 step=1 clips=30 crop=32").clips) == 30
    assert capsys.readouterr().err == ""
    (tmp_path / "empty.mp4").touch()
    with pytest.raises(JobError, match="empty.mp4"):
        framemill.probe("empty.mp4")
    with pytest.raises(UsageError, match="not a list"):
        framemill.probe(["a.mp4", "b.mp4"])


def test_annotate_returns_the_dataset_with_its_new_columns(out, tmp_path):
    assert framemill.annotate(out, measure="sharpness", dry_run=True) is None
    clips = framemill.annotate(out, measure="sharpness")
    (tmp_path / "ratings.csv").write_text("id,rating\nzoom#c0v0p0,4\n")
    assert framemill.annotate(clips, from_=tmp_path / "ratings.csv")["zoom"]["measures"]["rating"] == 4

    figures = framemill.inspect(clips, html=tmp_path / "report.html")
    assert (figures.counts.videos, figures.counts.statuses) == (4, {"ok": 3, "failed": 1})
    assert ["gone.mp4" in failure.example for failure in figures.counts.reasons.values()] == [True]
    assert (figures.sampled_rows, figures.shapes) == (3, {"uint8 THWC 4x32x32x3": 3})
    assert {name: column.values for name, column in figures.columns.items()} == {"rating": 1, "sharpness": 3}
    spread = figures.measures["sharpness"]
    assert [spread.min, spread.median, spread.max] == sorted(clips.column("sharpness"))
    assert "<html" in (tmp_path / "report.html").read_text()


def test_a_dataset_gives_a_command_only_the_clips_that_it_keeps(out, tmp_path, monkeypatch):
    low, middle, high = sorted(Dataset(out).column("motion"))
    monkeypatch.chdir(out.parent)
    moving = Dataset(out.name, keep=f"motion>={(low + middle) / 2}")
    monkeypatch.chdir(ROOT)
    moving = framemill.annotate(moving, measure="sharpness")
    assert len(moving) == 2 and None not in moving.column("sharpness") and None in Dataset(out).column("sharpness")
    result = framemill.export(moving, tmp_path / "clips", keep=f"motion<{(middle + high) / 2}", for_="musubi-tuner")
    assert (result.folder, result.exported, len(list(tmp_path.glob("clips/*.mp4")))) == (str(tmp_path / "clips"), 1, 1)
    assert "musubi-tuner" in result.summary[-1] and "caption is empty" in result.warnings[0]
    next(tmp_path.glob("clips/*.txt")).write_text("mine")
    assert framemill.export(out, tmp_path / "clips").edited_captions == 1
    assert "mine" in [clip["caption"] for clip in framemill.annotate(moving, from_=tmp_path / "clips")]


def test_copies_are_sought_in_all_of_another_dataset(original, out):
    with pytest.raises(UsageError, match="without keep"):
        framemill.annotate(out, against=Dataset(original, keep="motion>0"))
    assert 1 in framemill.annotate(out, against=Dataset(original)).column("leaked")


def test_a_dataset_on_another_file_system_is_not_mistaken_for_a_local_one(out):
    with pytest.raises(UsageError, match="pass its URL"):
        framemill.verify(Dataset(out.name, filesystem=fs.SubTreeFileSystem(str(out.parent), fs.LocalFileSystem())))


def test_verify_raises_unless_it_is_asked_for_the_list(out):
    assert framemill.verify(out)
    shard = shards(out)[0]
    shard.write_bytes(b"PAR2" + shard.read_bytes()[4:])
    with pytest.raises(DatasetError, match=shard.name):
        framemill.verify(out)
    result = framemill.verify(out, check=False)
    assert not result and result.problem_count == len(result.problems) > 0
    with pytest.raises(UsageError, match="dataset"):
        framemill.verify(out / "data", check=False)


def test_scores_takes_logits_of_any_kind(original, tmp_path):
    ids = [f"{name}#c0v0p0" for name in Dataset(original).label_map]
    logits = dict(zip(ids, [np.float32([9, 0, 0]), torch.tensor([9.0, 0, 0]), [0, np.float16(0), 9]], strict=True))
    result = framemill.scores(original, logits, output=tmp_path / "videos.jsonl")
    assert (result.accuracy.videos, result.accuracy.top1, result.accuracy.top5) == (3, 2 / 3, 1)
    lines = [json.loads(line) for line in (tmp_path / "videos.jsonl").read_text().splitlines()]
    assert [vars(video) for video in result.videos] == [line | {"frame_scores": None} for line in lines]

    for wrong, cause in [
        ({"a": [1, np.nan]}, r"^scores\['a'\] must be one finite"),
        ({"a": np.ones((2, 2))}, "one row of them"),
        ({"a": 1}, "^scores, entry 1: .*'a'"),
        ([1, 2], "or a dict"),
    ]:
        with pytest.raises(UsageError, match=cause):
            framemill.scores(original, wrong)

    single = framemill.scores(original, {"zoom#c0v0p0": np.float32(0.5)})
    assert (single.videos[0].frame_scores, single.accuracy, single.unscored_videos) == ([0.5] * 150, None, 2)


def test_the_ledger_is_a_table_of_one_schema(original, tmp_path):
    table = framemill.ledger(Dataset(original))
    lines = [json.loads(line) for file in original.glob("videos/*") for line in file.read_text().splitlines()]
    assert {row["video_id"]: row for row in table.to_pylist()} == {
        line["video_id"]: {"dropped": [], "cuts": [], "appearance": None} | line for line in lines
    }
    assert table["video_id"].to_pylist() == sorted(line["video_id"] for line in lines)

    flags = {"sampler": "all", "format": "tfrecord", "keep": "motion<0"}
    framemill.run(noise(4, 16, 16), tmp_path, **flags)
    dropped = framemill.ledger(tmp_path)
    assert dropped.schema == table.schema and dropped["dropped"].to_pylist() == [[("motion<0", 1)]]


def test_a_ledger_that_lacks_lines_is_not_taken_for_whole(out):
    next(out.glob("videos/*")).unlink()
    with pytest.raises(DatasetError, match="0 lines for 4 videos"):
        framemill.ledger(out)
    describe(out, complete=False)
    with pytest.warns(match="unfinished"):
        assert len(framemill.ledger(out)) == 0


def test_an_unfinished_dataset_has_no_counts(out):
    describe(out, complete=False, counts=None)
    with pytest.warns(match="unfinished"):
        assert framemill.inspect(out).counts is None


def test_what_is_no_path_is_not_taken_for_one(original):
    with pytest.raises(UsageError, match="output takes text or a path, not a Dataset"):
        framemill.run("@samples", Dataset(original))
    with pytest.raises(UsageError, match="not a bool"):
        framemill.inspect(original, html=True)
