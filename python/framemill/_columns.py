"""The columns that `framemill annotate` has added beside the shards."""

import json
import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._errors import DatasetError
from ._folder import Folder
from ._shard import Row

CAPTION, EDITED_CAPTION, DELETED = "caption", "edited_caption", "deleted"

_CACHED_BYTES = 64 << 20
_NOTHING = pa.schema({"id": pa.string(), "value": pa.null()}).empty_table()
_FILE = re.compile(r"([^/]+)/([0-9a-f]{21}-\d+-\d+)\.([0-9a-f]{8})\.parquet")
_RECEIPT = re.compile(r"(.+)\.parquet\.\d+\.\d+\.([0-9a-f]{8})\..*json")


class Columns:
    """A column's file counts only beside the shard whose checksum is in its name.

    Attributes:
        types: Each column's type, by its name.
        behind: The shards that an unfinished run has rewritten, and whose values it has yet to carry over.
    """

    def __init__(self, folder: Folder, listed: dict[str, str] | None) -> None:
        """Takes the checksum of each shard by its name, unless the dataset is unfinished."""
        self._folder = folder
        with folder.blaming("columns"):
            paths = folder.paths("columns")
        names = sorted(path.partition("/")[0] for path in paths if path.partition("/")[2] == "column.json")
        self.types = {name: self._read_type(name) for name in names}
        self._files: dict[tuple[str, str], str] = {}
        checksums = _by_receipts(folder) if listed is None and names else listed or {}
        outdated = set()
        for file in filter(None, map(_FILE.fullmatch, paths)):
            column, shard = file[1], f"{file[2]}.parquet"
            if checksums.get(shard) == file[3]:
                self._files[column, shard] = f"columns/{file[0]}"
            elif column in self.types and listed is not None:
                raise DatasetError(
                    f"{folder.describe('columns/' + file[0])} belongs to no shard of today's; run the dataset's job"
                    " again with --retryFailed, which carries its values over"
                )
            elif column in self.types:
                outdated.add((column, shard))
        self.behind = {shard for _, shard in outdated - self._files.keys()}

    def has(self, column: str, shard: str) -> bool:
        return column in self.types and (column, shard) in self._files

    def read(self, column: str, shard: str) -> pa.Table:
        """Returns the `id` and the `value` of each view that it has tried."""
        if not self.has(column, shard):
            return _NOTHING
        file = self._files[column, shard]
        with self._folder.blaming(file):
            # In one piece, since a job that is under way replaces it.
            content = self._folder.read(file)
            if content is None:
                raise ValueError("it has been removed since the dataset was opened")
            parquet = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
            return parquet.read(["id", column], use_threads=False).rename_columns(["id", "value"])

    def _read_type(self, name: str) -> str:
        file = f"columns/{name}/column.json"
        with self._folder.blaming(file):
            info = json.loads(self._folder.read(file) or b"")
            if info["made_by"] == "unfinished":
                raise DatasetError(
                    f"{self._folder.describe('columns/' + name)}: annotate stopped while it replaced this column;"
                    " run that command again"
                )
            if info["name"] != name:
                raise ValueError(f"it is that of the column {info['name']!r}")
            return str(info["type"])


class AddedValues:
    """Looks clips up for one thread. It keeps what it has read, since reading in any order comes back to each shard."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._tables: dict[tuple[str, str], pa.Table] = {}
        self._bytes = 0

    def add_to(self, first: Row, shard: str) -> tuple[Row, Row]:
        """Returns a view's first row with its added values, and the caption that is its own if it has one."""
        types = self._columns.types
        row, own = dict(first), {name: self._value(name, shard, first["id"]) for name in types if name != DELETED}
        captions = [text for text in (own.pop(EDITED_CAPTION, None), own.pop(CAPTION, None)) if text is not None]
        for name, value in own.items():
            if types[name] == "number":
                row["measures"] = row.get("measures", {}) | {name: value}
            elif types[name] != "tensor":
                row[name] = value
            elif value is not None:
                row["tensors"] = [*row["tensors"], value]
        return row, {"caption": captions[0]} if captions else {}

    def _value(self, column: str, shard: str, view: str) -> Any:
        if (column, shard) not in self._tables:
            if self._bytes > _CACHED_BYTES:
                self._tables, self._bytes = {}, 0
            self._tables[column, shard] = self._columns.read(column, shard)
            self._bytes += self._tables[column, shard].nbytes
        table = self._tables[column, shard]
        at = pc.index(table["id"], view).as_py()
        return None if at < 0 else table["value"][at].as_py()


def _by_receipts(folder: Folder) -> dict[str, str]:
    """While a shard is being replaced it has two receipts, and its checksum is not known."""
    checksums: dict[str, str] = {}
    with folder.blaming("_framemill/receipts"):
        for receipt in filter(None, map(_RECEIPT.fullmatch, folder.sizes("_framemill/receipts"))):
            shard = f"{receipt[1]}.parquet"
            checksums[shard] = receipt[2] if checksums.get(shard, receipt[2]) == receipt[2] else ""
    return checksums
