"""From the stored rows of a view to the dict that a user gets."""

import io
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ._shard import Row

Clip = dict[str, Any]

_BY_FRAME = ("frame_indices", "timestamps", "model_timestamps")


def join(parts: list[Row]) -> Clip:
    """Shares nothing mutable with the rows, which other items may be made from."""
    pixels = _pixels(parts)
    return (
        {column: value for column, value in parts[0].items() if column != "images"}
        | {column: [value for part in parts for value in part[column]] for column in _BY_FRAME}
        | {
            "pixels": pixels,
            "shape": list(pixels.shape),
            "tensors": _tensors(parts),
            "annotations": [json.loads(text) for text in parts[0]["annotations"]],
        }
    )


def _pixels(parts: list[Row]) -> NDArray[Any]:
    first = parts[0]
    if first["encoding"] == "raw":
        return np.concatenate([_array(part["pixels"], part) for part in parts])
    if first["encoding"] not in ("jpeg", "png"):
        raise ValueError(f"its encoding {first['encoding']} is newer than this package, so upgrade that")
    images = [image["bytes"] for part in parts for image in part["images"]]
    pixels = np.empty([len(images), *first["shape"][1:]], np.uint8)
    frames = pixels.transpose([first["layout"].index(axis) for axis in "THWC"])
    for frame, image in zip(frames, images, strict=True):
        frame[...] = np.asarray(Image.open(io.BytesIO(image), formats=[first["encoding"]]))
    return pixels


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
