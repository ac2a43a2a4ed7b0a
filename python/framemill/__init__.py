"""Makes video datasets with Framemill, and reads them as training batches."""

from typing import TYPE_CHECKING

from ._collate import collate
from ._collator import Collator
from ._commands import annotate, export, inspect, probe, run, scores, verify
from ._dataset import Dataset
from ._errors import DatasetError, JobError, UsageError
from ._inputs import model_inputs
from ._ledger import ledger
from ._results import Export, Inspection, Probe, Scores, Verification
from ._sampler import ShapeSampler
from ._version import __version__

__all__ = [
    "Collator",
    "Dataset",
    "DatasetError",
    "Export",
    "Inspection",
    "JobError",
    "Probe",
    "Scores",
    "ShapeSampler",
    "Stream",
    "UsageError",
    "Verification",
    "__version__",
    "annotate",
    "collate",
    "export",
    "inspect",
    "ledger",
    "model_inputs",
    "probe",
    "run",
    "scores",
    "verify",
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
