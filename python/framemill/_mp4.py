"""Decodes the rows that are stored as MP4."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import UsageError


def frames(mp4: bytes, wanted: range | None) -> Iterator[NDArray[Any]]:
    """Each frame depends on earlier ones, so all are decoded up to the last that is wanted."""
    with _opened(mp4) as file:
        decoded = _decoded(file, file.streams.video[0])
        if wanted is not None:
            decoded = islice(decoded, wanted.start, wanted[-1] + 1, wanted.step) if wanted else iter(())
        yield from (frame.to_ndarray(format="rgb24") for frame in decoded)


def sound(mp4: bytes) -> NDArray[np.float32] | None:
    """Returns the samples by channel, without those that only fill the last packet."""
    with _opened(mp4) as file:
        if not file.streams.audio:
            return None
        track = file.streams.audio[0]
        # PyAV crashes on a frame of eight planes, so the channels are first made to take turns in one.
        packer = _pyav().AudioResampler("flt")
        packed = [piece.to_ndarray()[0] for frame in _decoded(file, track) for piece in packer.resample(frame)]
        samples: NDArray[np.float32] = np.concatenate(packed).reshape(-1, len(track.layout.channels)).T
        return samples[:, : round(track.duration * track.time_base * track.rate)]


def _pyav() -> Any:
    try:
        import av
    except ImportError as error:
        raise UsageError("clips stored as MP4 need PyAV; install it with 'pip install av'") from error
    return av


@contextmanager
def _opened(mp4: bytes) -> Iterator[Any]:
    av = _pyav()
    try:
        with av.open(io.BytesIO(mp4), "r", format="mp4") as file:
            yield file
    except av.FFmpegError as error:
        raise ValueError(f"an MP4 does not decode ({error})") from error


def _decoded(file: Any, track: Any) -> Iterator[Any]:
    # A loader has a process for each core already. Damage must fail, and not be painted over.
    track.thread_count = 1
    track.codec_context.options = {"err_detect": "explode"}
    yield from file.decode(track)
