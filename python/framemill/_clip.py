"""From the stored rows of a view to the dict that a user gets."""

import io
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from . import _mp4
from ._shard import TAKEN, Row
from ._window import as_slice, samples_of

Clip = dict[str, Any]

_BY_FRAME = ("frame_indices", "timestamps", "model_timestamps")


def setting_words(descriptor: dict[str, Any], flag: str) -> dict[str, str]:
    """Returns the `key=value` words that a dataset records for a flag."""
    return dict(word.split("=") for word in descriptor["settings"].get(flag, "").split())


def as_thwc(pixels: NDArray[Any], layout: str) -> NDArray[Any]:
    """Returns a view, not a copy."""
    return pixels.transpose([layout.index(axis) for axis in "THWC"])


class SoundFormat(NamedTuple):
    rate: int
    channels: int

    @classmethod
    def of(cls, descriptor: dict[str, Any]) -> "SoundFormat | None":
        """Returns that of a dataset, if it stores sound."""
        words = setting_words(descriptor, "audio")
        return cls(int(words["rate"]), int(words["channels"])) if words else None


def join(parts: list[Row], annotations: Iterable[Any], sound: SoundFormat | None, slots: range | None) -> Clip:
    """Shares nothing mutable with the rows, which other items may be made from.

    Args:
        slots: The frames of a window, for which the parts have been read.
    """
    pixels, tensors = _pixels(parts), _tensors(parts)
    clip = describe(parts) | {"pixels": pixels, "shape": list(pixels.shape), "tensors": tensors}
    clip["annotations"] = annotations
    if sound:
        clip |= {"audio": _audio(parts, tensors.pop("audio", None), sound), "audio_rate": sound.rate}
    if slots is not None:
        _cut(clip, slots, {tensor["name"]: tensor["layout"] for tensor in parts[0]["tensors"]})
    return clip


def describe(parts: list[Row]) -> Clip:
    """Joins those columns of a view's parts that are not its frames."""
    clip = {column: copy(value) for column, value in parts[0].items() if column not in ("images", "video", TAKEN)}
    clip |= {column: [value for part in parts for value in part[column]] for column in _BY_FRAME if column in clip}
    if "shape" in clip:
        clip["shape"][0] = sum(part["shape"][0] for part in parts)
    return clip


def _cut(clip: Clip, slots: range, layouts: dict[str, str]) -> None:
    """Cuts what goes with the frames to a window's."""
    if "audio" in clip:
        clip["audio"] = clip["audio"][:, samples_of(slots, clip)].copy()
    for name, tensor in clip["tensors"].items():
        axis = layouts.get(name, "").find("T")
        if axis >= 0 and tensor.shape[axis] == len(clip["timestamps"]):
            clip["tensors"][name] = tensor.take(slots, axis)
    clip |= {column: clip[column][as_slice(slots)] for column in _BY_FRAME}
    clip["sample_fps"] /= slots.step


def _audio(parts: list[Row], tensor: NDArray[Any] | None, sound: SoundFormat) -> NDArray[Any]:
    """A video without sound gives no samples, so that every item has an array of one kind."""
    nothing = np.empty((sound.channels, 0), np.float32)
    if parts[0]["encoding"] != "mp4":
        return nothing if tensor is None else tensor
    pieces = (_mp4.sound(part["video"]["bytes"]) for part in parts)
    return np.ascontiguousarray(np.concatenate([nothing, *(piece for piece in pieces if piece is not None)], axis=1))


def _pixels(parts: list[Row]) -> NDArray[Any]:
    first = parts[0]
    if first["encoding"] == "raw":
        return np.concatenate([_raw_frames(part) for part in parts])
    if first["encoding"] not in ("jpeg", "png", "mp4"):
        raise ValueError(f"its encoding {first['encoding']} is newer than this package, so upgrade that")
    pixels = np.empty([sum(len(_taken(part)) for part in parts), *first["shape"][1:]], np.uint8)
    places = as_thwc(pixels, first["layout"])
    pictures = (picture for part in parts for picture in _pictures(part))
    for place, picture in zip(places, pictures, strict=True):
        place[...] = picture
    return pixels


def _taken(part: Row) -> range:
    taken: range = part.get(TAKEN, range(part["shape"][0]))
    return taken


def _raw_frames(part: Row) -> NDArray[Any]:
    return _array(part["pixels"], {"dtype": part["dtype"], "shape": [len(_taken(part)), *part["shape"][1:]]})


def _pictures(part: Row) -> Iterator[NDArray[Any]]:
    if part["encoding"] == "mp4":
        return _mp4.frames(part["video"]["bytes"], part.get(TAKEN))
    return (np.asarray(Image.open(io.BytesIO(image["bytes"]), formats=[part["encoding"]])) for image in part["images"])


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
