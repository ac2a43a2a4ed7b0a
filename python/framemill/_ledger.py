"""What became of each video."""

import json
import warnings
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyarrow.fs import FileSystem

from ._dataset import Dataset
from ._errors import DatasetError
from ._flags import Location
from ._folder import Folder
from ._index import SCAN_THREADS, read_descriptor

# Stated, so that a column has its type also where no line has a value.
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(["video_id", "source", "status", "reason", "message", "decoder", "fallback"], pa.string()),
        "clips": pa.int64(),
        "dropped": pa.map_(pa.string(), pa.int64()),
        "shards": pa.list_(pa.string()),
        "warnings": pa.list_(pa.string()),
        "cuts": pa.list_(pa.int64()),
        "appearance": pa.struct({"curve": pa.string(), "pixel_aspect": pa.float64()}),
        "covered_fraction": pa.float64(),
        "max_gap": pa.int64(),
        "num_gaps": pa.int64(),
    }
)


def ledger(dataset: Dataset | Location, *, filesystem: FileSystem | None = None) -> pa.Table:
    """Returns a row for each video, in the order of their ids. It reads a dataset of any format, without the engine.

    Args:
        dataset: Its folder, or a `Dataset`.
        filesystem: As for `Dataset`.
    """
    folder = dataset._folder if isinstance(dataset, Dataset) else Folder(dataset, filesystem)
    descriptor = read_descriptor(folder)
    with folder.blaming("videos"):
        files = [f"videos/{name}" for name in folder.sizes("videos") if name.endswith(".jsonl") and name[0] != "."]
    with ThreadPoolExecutor(SCAN_THREADS) as pool:
        table = pa.concat_tables([_SCHEMA.empty_table(), *pool.map(lambda file: _read(folder, file), files)])
    if not descriptor["complete"]:
        warnings.warn(f"{folder.name} is unfinished, so its ledger may be behind; let its job end", stacklevel=2)
    elif len(table) != descriptor["counts"]["videos"]:
        raise DatasetError(
            f"{folder.describe('videos')} has {len(table)} lines for {descriptor['counts']['videos']} videos; copy it"
            " again, or run the job again with --retryFailed"
        )
    return table.sort_by("video_id")


def _read(folder: Folder, file: str) -> pa.Table:
    """pyarrow's own reader of JSON knows no maps."""
    with folder.blaming(file):
        lines = (folder.read(file) or b"").splitlines()
        return pa.Table.from_pylist([{"dropped": {}, "cuts": []} | json.loads(line) for line in lines], _SCHEMA)
