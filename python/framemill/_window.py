"""A run of frames out of a longer stored clip."""

from typing import Any, NamedTuple

import numpy as np

from ._errors import UsageError, positive


class Window(NamedTuple):
    frames: int
    step: int

    @classmethod
    def of(cls, frames: int | None, step: int) -> "Window | None":
        if frames is None and step != 1:
            raise UsageError("window_step goes with window")
        return None if frames is None else cls(positive("window", frames), positive("window_step", step))

    def slots(self, length: int, place: float) -> range:
        """Returns the frames to take of a clip, at a place from 0 up to 1. A short clip gives what it has."""
        starts = max(1, length - (self.frames - 1) * self.step)
        return range(int(place * starts), length, self.step)[: self.frames]


def as_slice(slots: range) -> slice:
    return slice(slots.start, slots.stop, slots.step)


def samples_of(slots: range, clip: dict[str, Any]) -> slice:
    """Returns the part of a whole clip's sound that goes with some frames, cut as a job cuts it into parts."""
    samples, times = clip["audio"].shape[-1], np.array(clip["timestamps"])
    shares = np.linspace(0, samples, len(times) + 1)
    starts = np.append((times - times[0]) * clip["audio_rate"], samples)
    a_frame = clip["audio_rate"] / clip["source_fps"] + 1
    # Frames that were taken at a steady rate stand for its ticks, which their own times only come near.
    is_even = np.abs(starts - shares).max() <= a_frame or (np.diff(times) < 0).any()
    edges = shares if is_even else starts
    return slice(round(edges[slots[0]]), round(edges[min(len(times), slots[-1] + slots.step)]))
