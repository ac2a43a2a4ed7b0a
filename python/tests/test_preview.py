"""What a notebook shows of a dataset."""

import base64
import io
import json
import random
import re

import numpy as np
from helpers import ROOT, shards
from PIL import Image

import framemill
from framemill import Dataset


def pictures(dataset):
    found = re.findall(r'base64,([^"]*)"', dataset._repr_html_())
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(text))), float) for text in found]


def test_frames_look_the_same_however_they_are_stored(tmp_path):
    rows = [{"video": str(ROOT / "samples/zoom.mp4"), "caption": "<script>alert(1)</script>" + "x" * 999}]
    (videos := tmp_path / "videos.json").write_text(json.dumps(rows))
    flags = {"recipe": "vjepa2 frames=9 crop=64"}
    plain = framemill.run(videos, tmp_path / "<b>", **flags)
    tensor = "dtype=float16 layout=TCHW mean=0.4,0.5,0.6 std=0.2"
    normalised = framemill.run(videos, tmp_path / "floats", tensor=tensor, **flags)
    assert np.abs(np.array(pictures(plain)) - plain[0]["pixels"][::2]).mean() < 8
    assert np.abs(np.array(pictures(plain)) - pictures(normalised)).mean() < 1
    page = plain._repr_html_()
    assert "1 ok" in page and "vjepa2 frames=9" in page
    assert "&lt;script&gt;" in page and "&lt;b&gt;" in page and "<script" not in page and "x" * 200 not in page


def test_it_shows_a_few_clips_and_leaves_the_training_alone(parted):
    state = random.getstate()
    assert 4 <= len(pictures(Dataset(parted, per="row", window=1, transform=lambda item: 1 / 0))) <= 20
    assert random.getstate() == state


def test_a_damaged_shard_is_named_in_place_of_its_clips(tiny, copy):
    dataset = Dataset(path := copy(tiny))
    for shard in shards(path):
        shard.write_bytes(bytes(shard.stat().st_size))
    assert dataset._repr_html_().count("cannot read") == 4
