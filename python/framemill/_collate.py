"""From clips to a batch."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


def collate(clips: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Makes one dict of several clips: `pixels` stacked if they have one shape, and all else as lists.

    Arrays that you have added to the clips are treated as `pixels` is. Once PyTorch is imported, they all become
    its tensors, which a loader's workers hand over without a copy, and which it can pin.
    """
    return {key: _stacked([clip[key] for clip in clips]) for key in (clips[0] if clips else ())}


def _stacked(values: list[Any]) -> Any:
    torch = sys.modules.get("torch")
    arrays = (np.ndarray, torch.Tensor) if torch else np.ndarray
    if not all(isinstance(value, arrays) for value in values):
        return values
    alike = len({(value.shape, value.dtype) for value in values}) == 1
    if torch:
        return torch.utils.data.default_collate(values) if alike else list(map(torch.as_tensor, values))
    return np.stack(values) if alike else values
