"""Columns that annotate has added, and keep."""

import json
import pickle
import shutil

import pytest
from helpers import annotate, describe, ids, shards

import framemill


def table(folder, rows):
    (folder / "table.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return f"--from={folder / 'table.jsonl'}"


@pytest.fixture(scope="module")
def rated(tiny, tmp_path_factory):
    """Video n has the rating n, up to 49. Video 1 has a person's caption, and video 2 is deleted."""
    folder = tmp_path_factory.mktemp("rated")
    dataset = shutil.copytree(tiny, folder / "out")
    rows = [{"id": f"v{n}#c0v0p0", "rating": n} for n in range(50)]
    rows[1] |= {"caption": "mine", "note": "café"}
    rows[2] |= {"deleted": True}
    annotate(dataset, table(folder, rows))
    annotate(dataset, "--measure=brightness")
    return dataset


def test_items_have_added_values_and_deleted_clips_are_left_out(rated):
    clips = pickle.loads(pickle.dumps(framemill.Dataset(rated)))
    by_video = {clip["video_id"]: clip for clip in clips}
    assert len(clips) == len(by_video) == 52
    assert clips.left_out == {"marked as deleted": 1}
    assert (by_video["v1"]["caption"], by_video["v1"]["note"]) == ("mine", "café")
    assert (by_video["v3"]["caption"], by_video["v3"]["note"]) == (None, None)
    assert by_video["v1"]["measures"] == {"rating": 1, "brightness": pytest.approx(128, abs=30)}
    assert by_video["v52"]["measures"]["rating"] is None
    questions = [clip for clip in framemill.Dataset(rated, per="annotation") if clip["video_id"] == "v1"]
    assert [clip["caption"] for clip in questions] == ["mine", "mine"]


def test_keep_chooses_and_counts(rated):
    with pytest.warns(UserWarning, match="3 clips without a value for rating") as caught:
        clips = framemill.Dataset(rated, keep="rating<=4, brightness>1", per="annotation")
    assert caught[0].filename == __file__
    assert sorted(clip["label"] for clip in clips) == ["0", "1", "1", "3", "4", "4"]
    assert clips.left_out == {"marked as deleted": 1, "failing rating<=4": 45, "without a value for rating": 3}
    batches = list(framemill.ShapeSampler(clips, 8))
    assert sorted(item for batch in batches for item in batch) == list(range(6))
    assert all(len({clips[item]["pixels"].shape for item in batch}) == 1 for batch in batches)


def test_keep_can_name_the_source(rated):
    clips = framemill.Dataset(rated)
    side = min(clips[0]["source_height"], clips[0]["source_width"])
    assert len(framemill.Dataset(rated, keep=f"source_short_side>={side} source_fps>0")) == len(clips)
    assert framemill.Dataset(rated, keep=f"source_short_side>{side}").left_out[f"failing source_short_side>{side}"]


@pytest.mark.filterwarnings("ignore:.*without a value")
def test_all_ranks_get_equally_many_of_the_kept_clips(rated):
    streams = [framemill.Stream(rated, keep="rating>=39", shuffle=True, rank=n, world_size=3) for n in range(3)]
    shares = [ids(stream) for stream in streams]
    assert [len(share) for share in shares] == [len(stream) for stream in streams] == [4, 4, 4]
    assert set(sum(shares, [])) == {f"v{n}#c0v0p0" for n in range(39, 50)}

    next(iter(streams[0]))
    with pytest.raises(framemill.UsageError, match="another order"):
        framemill.Stream(rated, keep="rating>=38", shuffle=True, rank=0, world_size=3).load_state_dict(
            streams[0].state_dict()
        )


@pytest.mark.parametrize(
    ("keep", "cause"),
    [("ratng>1", "it has brightness, rating"), ("note>1", "no number 'note'"), ("rating=1", "one of")],
)
def test_a_wrong_rule_is_refused(rated, keep, cause):
    with pytest.raises(framemill.UsageError, match=cause):
        framemill.Dataset(rated, keep=keep)


def test_a_view_in_parts_is_chosen_whole(parted, copy, tmp_path):
    dataset = copy(parted)
    annotate(dataset, table(tmp_path, [{"id": "v4#c0v1p0", "good": 1}]))
    with pytest.warns(UserWarning, match="without a value"):
        assert [clip["shape"][0] for clip in framemill.Dataset(dataset, keep="good>0")] == [240]


def test_no_value_counts_beside_other_bytes(rated, copy):
    dataset = copy(rated)
    file = next(dataset.glob("columns/rating/*.parquet"))
    file.write_bytes(file.read_bytes().replace(b"#c0", b"#c1", 1))
    with pytest.raises(framemill.DatasetError, match=file.name):
        list(framemill.Dataset(dataset))

    stem = file.name.partition(".")[0]
    file.rename(file.with_name(f"{stem}.00000000.parquet"))
    with pytest.raises(framemill.DatasetError, match="belongs to no shard"):
        framemill.Dataset(dataset)

    describe(dataset, complete=False)
    with pytest.warns(UserWarning, match="unfinished"):
        clips = framemill.Dataset(dataset)
    assert len(clips._items.index.shards) == len(shards(dataset)) - 1
    assert all(clip["measures"]["brightness"] for clip in clips)
