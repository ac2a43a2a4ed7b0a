"""Sound, as items and batches have it."""

import numpy as np
import pytest
from conftest import write
from helpers import ROOT, noise

import framemill

SWEEP = str(ROOT / "plugins/src/test/resources/audio/flac.mkv")


@pytest.fixture(scope="module", params=["raw", "jpeg", "mp4"])
def clips(request, tmp_path_factory):
    """A clip in several parts, a short one whose samples fill no AAC packet, and one without sound."""
    rows = [
        {"id": "long", "video": SWEEP},
        {"id": "short", "video": SWEEP, "start": 2, "end": 2.7},
        {"id": "mute", "video": noise(12, 16, 16)},
    ]
    flags = {"sampler": "all", "audio": "rate=22050 channels=2", "encoding": request.param, "max_record_mib": 1}
    dataset = framemill.Dataset(write(tmp_path_factory.mktemp("sound"), rows, **flags))
    return {clip["video_id"]: clip for clip in dataset}


def test_every_encoding_gives_the_same_array(clips):
    assert clips["long"]["part_count"] > 1
    for name, (start, samples) in {"long": (0, 18 * 22050), "short": (2, 15435), "mute": (0, 0)}.items():
        clip, times = clips[name], start + np.arange(samples) / 22050
        assert (clip["audio"].shape, clip["audio"].dtype, clip["audio_rate"]) == ((2, samples), np.float32, 22050)
        assert clip["tensors"] == {}
        error = clip["audio"] - 0.4 * np.sin(2 * np.pi * (200 * times + 40 * times**2))
        assert np.square(error).sum() <= samples * 1e-4


def test_a_batch_is_padded_and_has_the_lengths(clips):
    batch = framemill.collate([clips["short"], clips["mute"], clips["long"]])
    audio = np.asarray(batch["audio"])
    assert audio.shape == (3, 2, 18 * 22050) and batch["audio_lengths"].tolist() == [15435, 0, 18 * 22050]
    assert np.array_equal(audio[0, :, :15435], clips["short"]["audio"]) and not audio[:2, :, 15435:].any()
    assert tuple(framemill.collate([clips["mute"]])["audio"].shape) == (1, 2, 0)


@pytest.mark.parametrize("channels", [3, 8])
def test_an_mp4_keeps_each_of_many_channels(tmp_path, channels):
    flags = {"sampler": "all", "audio": f"channels={channels}", "encoding": "mp4"}
    (clip,) = framemill.Dataset(write(tmp_path, [{"video": SWEEP, "end": 1}], **flags))
    assert clip["audio"].shape == (channels, 16000)
    assert np.allclose(clip["audio"][[0, 1, 2, -1]].std(axis=1), 0.4 / np.sqrt(2), atol=0.01)


def test_a_dataset_without_sound_has_no_such_keys(tiny):
    assert not {"audio", "audio_rate", "audio_lengths"} & framemill.collate([framemill.Dataset(tiny)[0]]).keys()
