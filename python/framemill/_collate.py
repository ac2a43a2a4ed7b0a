"""From clips to a batch."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def collate(clips: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Makes one dict of several clips: `pixels` stacked if they have one shape, and all else as lists.

    `audio` is padded with zeros to the longest clip's, and `audio_lengths` has each clip's own number of samples.

    Arrays that you have added to the clips are treated as `pixels` is. Once PyTorch is imported, they all become
    its tensors, which a loader's workers hand over without a copy, and which it can pin.
    """
    if clips and all("audio_rate" in clip and "audio" in clip for clip in clips):
        longest = max(clip["audio"].shape[-1] for clip in clips)
        clips = [{**clip, **_padded(np.asarray(clip["audio"]), longest)} for clip in clips]
    return {key: _stacked([clip[key] for clip in clips]) for key in (clips[0] if clips else ())}


def _padded(audio: NDArray[Any], length: int) -> dict[str, NDArray[Any]]:
    padded = np.zeros((*audio.shape[:-1], length), audio.dtype)
    padded[..., : audio.shape[-1]] = audio
    return {"audio": padded, "audio_lengths": np.array(audio.shape[-1])}


def _stacked(values: list[Any]) -> Any:
    torch = sys.modules.get("torch")
    arrays = (np.ndarray, torch.Tensor) if torch else np.ndarray
    if not all(isinstance(value, arrays) for value in values):
        return values
    alike = len({(value.shape, value.dtype) for value in values}) == 1
    if torch:
        return torch.utils.data.default_collate(values) if alike else list(map(torch.as_tensor, values))
    return np.stack(values) if alike else values
