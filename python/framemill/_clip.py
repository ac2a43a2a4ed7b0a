"""From the stored rows of a view to the dict that a user gets."""

import io
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ._errors import UsageError
from ._shard import Row

Clip = dict[str, Any]

_BY_FRAME = ("frame_indices", "timestamps", "model_timestamps")


def join(parts: list[Row], annotations: Iterable[Any]) -> Clip:
    """Shares nothing mutable with the rows, which other items may be made from."""
    pixels = _pixels(parts)
    return (
        {column: copy(value) for column, value in parts[0].items() if column not in ("images", "video")}
        | {column: [value for part in parts for value in part[column]] for column in _BY_FRAME}
        | {
            "pixels": pixels,
            "shape": list(pixels.shape),
            "tensors": _tensors(parts),
            "annotations": annotations,
        }
    )


def _pixels(parts: list[Row]) -> NDArray[Any]:
    first = parts[0]
    if first["encoding"] == "raw":
        return np.concatenate([_array(part["pixels"], part) for part in parts])
    if first["encoding"] not in ("jpeg", "png", "mp4"):
        raise ValueError(f"its encoding {first['encoding']} is newer than this package, so upgrade that")
    pixels = np.empty([sum(part["shape"][0] for part in parts), *first["shape"][1:]], np.uint8)
    frames = pixels.transpose([first["layout"].index(axis) for axis in "THWC"])
    pictures = (picture for part in parts for picture in _pictures(part))
    for frame, picture in zip(frames, pictures, strict=True):
        frame[...] = picture
    return pixels


def _pictures(part: Row) -> Iterator[NDArray[Any]]:
    if part["encoding"] == "mp4":
        return _video_frames(part["video"]["bytes"])
    return (np.asarray(Image.open(io.BytesIO(image["bytes"]), formats=[part["encoding"]])) for image in part["images"])


def _video_frames(mp4: bytes) -> Iterator[NDArray[Any]]:
    try:
        import av
    except ImportError as error:
        raise UsageError("clips stored as MP4 need PyAV; install it with 'pip install av'") from error
    try:
        with av.open(io.BytesIO(mp4), "r", format="mp4") as file:
            stream = file.streams.video[0]
            # A loader has a process for each core already. Damage must fail, and not be painted over.
            stream.thread_count = 1
            stream.codec_context.options = {"err_detect": "explode"}
            yield from (frame.to_ndarray(format="rgb24") for frame in file.decode(stream))
    except av.FFmpegError as error:
        raise ValueError(f"an MP4 does not decode ({error})") from error


def _tensors(parts: list[Row]) -> dict[str, NDArray[Any]]:
    """A tensor that stands on several parts is joined along time."""
    by_name: dict[str, list[Row]] = {}
    for tensor in (tensor for part in parts for tensor in part["tensors"]):
        by_name.setdefault(tensor["name"], []).append(tensor)
    return {
        name: np.concatenate([_array(piece["data"], piece) for piece in pieces], pieces[0]["layout"].index("T"))
        if len(pieces) > 1
        else _array(pieces[0]["data"], pieces[0]).copy()
        for name, pieces in by_name.items()
    }


def _array(data: bytes, about: Row) -> NDArray[Any]:
    return np.frombuffer(data, about["dtype"]).reshape(about["shape"])
