"""Items of several videos, and looking items and columns up."""

import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import annotate, ids, noise

import framemill

A, B, C = (noise(frames, 4, 6) for frames in (2, 3, 4))
ROWS = [
    {"id": "both", "videos": [B, A], "label": 1},
    {"messages": [], "id": "text"},
    {"id": "short", "videos": [A, "gone.mp4"], "label": 2},
    {"videos": [C, A, C], "label": 3},
    {"videos": [C], "label": 4},
    {"videos": [C], "label": 4},
    {"videos": ["gone.mp4"], "label": 5},
]
pytestmark = pytest.mark.filterwarnings("ignore:.*left out")


def run(folder, rows, name="rows.json", **flags):
    (folder / name).write_text(json.dumps(rows))
    framemill.run(folder / name, folder / "out", sampler="all", max_failed_fraction=1, **flags)
    return folder / "out"


def lengths(rows):
    return [(row["label"], [len(video["pixels"]) for video in row["videos"]]) for row in rows]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return run(tmp_path_factory.mktemp("rows"), ROWS)


def test_a_row_has_all_its_videos_in_order_or_is_counted(out):
    with pytest.warns(match="2 rows lacking a video") as warned:
        rows = framemill.Dataset(out, per="row")
    assert warned[0].filename == __file__
    assert lengths(rows) == [("1", [3, 2]), ("3", [4, 2, 4]), ("4", [4]), ("4", [4])]
    assert rows.left_out == {"lacking a video": 2, "without a video": 1}
    assert rows[0]["annotation"] == ROWS[0] and rows.column("label_index") == [1, 3, 4, 4]
    assert rows.find("both") == rows.find("both/1") == [0]


def test_ranks_of_a_stream_share_the_rows(out):
    shares = (framemill.Stream(out, per="row", shuffle=True, rank=rank, world_size=2) for rank in range(2))
    assert sorted(row for share in shares for row in lengths(share)) == lengths(framemill.Dataset(out, per="row"))


def test_a_dropped_clip_takes_its_rows_along(out):
    rows = framemill.Dataset(out, per="row", keep="source_frames>2")
    assert rows.column("label") == ["4", "4"] and rows.left_out["lacking a video"] == 4


def test_rows_of_one_shape_are_batched(out):
    assert list(framemill.ShapeSampler(framemill.Dataset(out, per="row"), 8)) == [[0], [1], [2, 3]]


def test_without_its_list_no_row_is_passed_on_short(out, copy):
    shutil.rmtree((old := copy(out)) / "rows")
    with pytest.warns(match="run its job again"):
        assert lengths(framemill.Dataset(old, per="row")) == [("4", [4])] * 2


def test_an_edited_row_waits_for_its_videos(tmp_path):
    out = run(tmp_path, [{"id": "q", "videos": [A, B], "label": 1}])
    edited = [{"id": "q", "videos": [B, C], "label": 2}]
    with pytest.raises(framemill.JobError):
        run(tmp_path, edited)
    assert lengths(framemill.Dataset(out, per="row")) == [("1", [2, 3])]
    assert lengths(framemill.Dataset(run(tmp_path, edited, refresh=True), per="row")) == [("2", [3, 4])]


def test_a_set_of_parquet_files_has_a_root_for_each_and_one_without_videos(tmp_path):
    talk = [{"role": "user", "content": "?"}]
    for name, videos in {"a": [A, B], "b": [], "c": [C]}.items():
        (tmp_path / name).mkdir()
        pq.write_table(pa.Table.from_pylist([{"videos": videos, "messages": talk}]), tmp_path / name / "x.parquet")
    for flags in ({}, {"limit": 1}):
        framemill.run(tmp_path / "*/x.parquet", tmp_path / "out", sampler="all", **flags)
        rows = framemill.Dataset(tmp_path / "out", per="row")
        assert sorted((row["root"], len(row["videos"])) for row in rows) == [(f"{tmp_path}/a", 2), (f"{tmp_path}/c", 1)]


def test_views_are_joined_number_by_number(parted):
    rows = framemill.Dataset(parted, per="row")
    assert sorted(rows.column("id")) == sorted(framemill.Dataset(parted, per="annotation").column("id"))


def test_an_item_is_found_by_its_id(tiny, parted):
    clips = framemill.Dataset(tiny)
    assert ids([clips["v7"], clips["v7#c0v0p0"]]) == ["v7#c0v0p0"] * 2 and "v7" in clips and "v" not in clips
    with pytest.raises(KeyError, match="0 items"):
        clips["v"]
    with pytest.raises(KeyError, match="2 items"):
        framemill.Dataset(parted)["v1"]


@pytest.mark.parametrize("per", ["view", "annotation"])
def test_a_column_is_what_the_items_have(parted, copy, per):
    annotate(out := copy(parted), "--measure=brightness")
    clips = framemill.Dataset(out, per=per, keep="source_frames<100")
    items = list(clips)
    for name in ("id", "caption", "label", "shape", "timestamps", "annotations", "measures"):
        assert clips.column(name) == [item[name] for item in items], name
    assert clips.column("brightness") == [item["measures"]["brightness"] for item in items]
    assert clips.column("video") == [item["annotations"][0]["video"] for item in items]
    with pytest.raises(framemill.UsageError, match="no column"):
        clips.column("colour")
