import shutil
import subprocess

import pyarrow as pa
import pytest
from helpers import RELEASED, ROOT, describe, ids, relist, rewrite, shards, uncount

import framemill
from framemill import Dataset, DatasetError, ShapeSampler, Stream, UsageError


def test_a_path_a_file_url_and_a_home_path_name_the_same(tiny, copy, monkeypatch):
    path = copy(tiny)
    monkeypatch.setenv("HOME", str(path.parent))
    for name in (str(path), f"{path}/", path.as_uri(), f"~/{path.name}"):
        assert ids(Dataset(name)) == ids(Dataset(tiny))


def test_what_is_no_dataset_is_named(tiny, tmp_path):
    for path in (tmp_path / "none", tiny / "data", shards(tiny)[0]):
        with pytest.raises(UsageError, match=f"{path} is no dataset"):
            Dataset(path)
    (tmp_path / "dataset.json").write_text('{"annotations": []}')
    with pytest.raises(UsageError, match="is not Framemill's"):
        Dataset(tmp_path)
    with pytest.raises(UsageError, match="per cannot be 'frame'"):
        Dataset(tiny, per="frame")


def test_an_unknown_scheme_is_named_without_its_password():
    with pytest.raises(UsageError, match="cannot open nope://host/out") as raised:
        Dataset("nope://me:secret@host/out")
    assert "secret" not in str(raised.value)


def test_another_format_names_its_reader():
    with pytest.raises(UsageError, match="tfrecord.*tf.data.TFRecordDataset"):
        Stream(RELEASED / "tfrecord")


def test_an_unknown_format_version_is_refused(tiny, copy):
    describe(path := copy(tiny), format_version=2)
    with pytest.raises(UsageError, match="format version 2.*upgrade"):
        Dataset(path)


@pytest.mark.parametrize("listed", [True, False])
def test_an_unfinished_dataset_warns_and_gives_what_is_there(parted, copy, listed):
    describe(path := copy(parted), complete=False, counts=None)
    shards(path)[0].unlink()
    (path / "data/mine.parquet").write_text("not a shard")
    if not listed:
        (path / "shards.jsonl").unlink()
    with pytest.warns(UserWarning, match="is unfinished") as warned:
        dataset = Dataset(path)
    assert warned[0].filename == __file__
    assert 0 < len(dataset) < 10 and ids(dataset) == ids(Dataset(parted))[-len(dataset) :]


def test_a_dataset_without_rows_is_empty(tiny, copy):
    describe(path := copy(tiny), counts={"shards": 0, "clips": 0})
    shutil.rmtree(path / "data")
    (path / "shards.jsonl").write_text("")
    assert list(Dataset(path)) == list(Stream(path, shuffle=True)) == list(ShapeSampler(Dataset(path), 2)) == []


@pytest.mark.parametrize("harm", [lambda shard: shard.unlink(), lambda shard: shard.write_bytes(b"PAR1")])
def test_a_missing_or_cut_shard_is_found_on_opening(tiny, copy, harm):
    harm(shard := shards(path := copy(tiny))[2])
    with pytest.raises(DatasetError, match=f"{shard.name} is missing or has the wrong size"):
        Dataset(path)


def test_a_cut_list_of_shards_loses_no_row_in_silence(tiny, copy):
    file = copy(tiny) / "shards.jsonl"
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(DatasetError, match="shards.jsonl is missing or cut short"):
        Dataset(file.parent)


def test_a_shard_left_by_another_dataset_doubles_nothing(tiny, copy):
    shutil.copy(shards(path := copy(tiny))[0], path / f"data/{'0' * 21}-0-0.parquet")
    with pytest.warns(UserWarning, match="does not list"):
        assert len(Dataset(path)) == 53


def test_damage_names_the_shard(tiny, copy):
    dataset, (first, second, *_) = Dataset(path := copy(tiny)), shards(path)
    first.write_bytes(bytes(first.stat().st_size))
    second.write_bytes(second.read_bytes() * 2)
    with pytest.raises(DatasetError, match=f"{first.name}: .*framemill verify"):
        dataset[0]
    with pytest.raises(DatasetError, match=f"{second.name} has changed"):
        dataset[dataset._items.index.starts[1]]


def test_wrong_counts_give_no_wrong_item(tiny, copy):
    relist(path := copy(tiny), lambda line: line | {"items": {"view": line["rows"], "annotation": 1}})
    with pytest.raises(DatasetError, match="but shards.jsonl says 1"):
        Dataset(path, per="annotation")[0]


def test_parts_out_of_order_give_no_wrong_frame(parted, copy):
    rewrite(path := copy(parted), lambda table: table.sort_by("part_index"))
    with pytest.raises(DatasetError, match="not adjacent and in order"):
        list(Dataset(path))


def test_a_row_that_lacks_a_frame_gives_no_short_clip(tiny, copy):
    def shorten(table):
        pixels = [row[: -4 * 6 * 3] for row in table["pixels"].to_pylist()]
        return table.set_column(table.column_names.index("pixels"), "pixels", [pixels])

    rewrite(path := copy(tiny), shorten)
    with pytest.raises(DatasetError, match="cannot reshape"):
        Dataset(path)[0]


def test_a_later_encoding_asks_for_an_upgrade(tiny, copy):
    def encoded(table):
        return table.set_column(table.column_names.index("encoding"), "encoding", pa.array(["avif"] * len(table)))

    rewrite(path := copy(tiny), encoded)
    with pytest.raises(DatasetError, match="encoding avif is newer"):
        Dataset(path)[0]


def test_opening_reads_no_shard(parted, tiny, copy):
    """With zeros in every shard, only the lists can have told the lengths."""

    def blank(path):
        for shard in shards(path):
            shard.write_bytes(bytes(shard.stat().st_size))
        return path

    path = blank(copy(parted))
    assert (len(Dataset(path)), len(Stream(path, per="annotation"))) == (10, 14)
    shutil.rmtree(path)
    uncount(path := blank(copy(tiny)))
    assert len(Dataset(path)) == 53


def test_both_packages_have_the_commands_version():
    version = subprocess.check_output([ROOT / "framemill", "--version"], text=True).split()[1]
    assert framemill.__version__ == version
    assert f'"framemill-engine=={version}"' in (ROOT / "python/pyproject.toml").read_text()
    assert f'\nversion = "{version}"\n' in (ROOT / "python/engine/pyproject.toml").read_text()
