import json

import pytest
from conftest import write
from helpers import describe, noise

from framemill import Dataset

VIDEO = noise(1, 2, 2)


def texts(path):
    return [(item["label"], item["label_index"], item["caption"]) for item in Dataset(path, per="annotation")]


def test_each_item_has_its_own_rows_text(tmp_path):
    (classes := tmp_path / "classes.txt").write_text("dog\ncat\n")
    rows = [{"Label": "cat", "text": "a cat"}, {"Label": "[dog]", "text": "['a dog', 'no']"}, {"turn": 2}]
    out = write(tmp_path, [{"video": VIDEO} | row for row in rows], sampler="all", label_map=classes)
    assert texts(out) == [("cat", 1, "a cat"), ("[dog]", 0, "a dog"), (None, None, None)]


def test_mapped_columns_count_and_are_told_from_the_first_row_where_they_were_not_recorded(tmp_path):
    rows = [{"verb": 3, "noun": 3, "said": "cut"}, {"verb": 4, "noun": 9, "said": "wash"}]
    rows = [{"video": VIDEO} | row for row in rows]
    flags = {"sampler": "all", "columns": "label={verb} caption='{said} {noun:02d}'"}
    expected = [("3", 3, "cut 03"), ("4", 4, "wash 09")]
    assert texts(out := write(tmp_path, rows, **flags)) == expected

    describe(out, text_columns=[])
    with pytest.warns(UserWarning, match="does not record which column"):
        assert texts(out) == [expected[0], (None, None, None)]
    assert texts(write(tmp_path, rows, **flags, retry_failed=True)) == expected

    describe(out := write(tmp_path, rows, sampler="all", columns="caption={said}", overwrite=True), text_columns=[])
    assert texts(out) == [(None, None, "cut"), (None, None, "wash")]


def test_an_item_parses_no_other_rows_than_its_own_and_the_first(tmp_path, monkeypatch):
    rows = [{"video": VIDEO, "turn": turn} for turn in range(50)]
    items = Dataset(write(tmp_path, rows, sampler="all"), per="annotation")
    parsed, loads = set(), json.loads
    monkeypatch.setattr(json, "loads", lambda text, **options: parsed.add(text) or loads(text, **options))
    item = items[7]
    assert len(parsed) == 2 and item["annotation"] == rows[7] and item["annotations"] == rows
