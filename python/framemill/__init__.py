"""Reads Framemill's datasets as training batches, and starts its jobs."""

from typing import TYPE_CHECKING

from ._collate import collate
from ._collator import Collator
from ._dataset import Dataset
from ._errors import DatasetError, JobError, UsageError
from ._inputs import model_inputs
from ._run import run
from ._sampler import ShapeSampler

__all__ = [
    "Collator",
    "Dataset",
    "DatasetError",
    "JobError",
    "ShapeSampler",
    "Stream",
    "UsageError",
    "collate",
    "model_inputs",
    "run",
]

if TYPE_CHECKING:
    from ._stream import Stream
else:

    def __getattr__(name: str) -> type:
        # Stream extends a class of PyTorch's, whose import takes seconds that the rest should not pay.
        if name != "Stream":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._stream import Stream

        return Stream
