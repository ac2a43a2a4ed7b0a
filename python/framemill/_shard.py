"""One Parquet shard: where its items are, and their rows."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._folder import Folder

Per = Literal["view", "annotation"]
Row = dict[str, Any]
Shape = tuple[int, int, int]
"""Frames, height and width."""

_SOURCE_FACTS = ("source_height", "source_width", "source_fps", "source_frames")


class View(NamedTuple):
    """The rows of one view of one clip, and the numbers that its items have in their shard."""

    parts: list[Row]
    items: range


class _Group(NamedTuple):
    number: int
    rows: pa.Table
    item_starts: list[int]


class ShardFile:
    """Keeps its latest row group and view, so that reading in order reads each once."""

    def __init__(self, folder: Folder, name: str, size: int, per: Per) -> None:
        source = folder.open(f"data/{name}")
        if source.size() != size:
            raise ValueError("it has changed since the dataset was opened")
        self.name, self._per = name, per
        self._file = pq.ParquetFile(source, pre_buffer=True)
        self._columns = {column.path.partition(".")[0]: number for number, column in enumerate(self._file.schema)}
        self._group: _Group | None = None
        self._view = View([], range(0))

    def __len__(self) -> int:
        return self._item_starts[-1]

    def close(self) -> None:
        self._file.close(force=True)

    def count(self, per: Per) -> int:
        return sum(self._items_of_group(group, per) for group in range(self._file.num_row_groups))

    def view(self, item: int) -> View:
        if item not in self._view.items:
            group = self._read_group(bisect_right(self._item_starts, item) - 1)
            row = bisect_right(group.item_starts, item) - 1
            self._view = View(self._parts(group, row), range(group.item_starts[row], group.item_starts[row + 1]))
        return self._view

    def shapes(self) -> list[Shape]:
        """Returns each item's shape, without reading pixels."""
        table = self._file.read(["shape", "layout", *_counting_columns(self._per)], use_threads=False)
        shapes: list[Shape] = []
        frames = 0
        rows = zip(table.select(["shape", "layout"]).to_pylist(), _items_of_rows(table, self._per), strict=True)
        for row, items in reversed(list(rows)):  # Backwards, so that a view's first part comes when all are summed.
            length, height, width = (row["shape"][row["layout"].index(axis)] for axis in "THW")
            frames += length
            if items:
                shapes += [(frames, height, width)] * items
                frames = 0
        return shapes[::-1]

    def views(self) -> Iterator[tuple[str, dict[str, float | None], range]]:
        """Yields each view's id, the stored numbers that rules can name, and the numbers of its items."""
        wanted = ["id", *_SOURCE_FACTS, *(["measures"] if "measures" in self._columns else [])]
        table = self._file.read([*wanted, *_counting_columns(self._per)], use_threads=False)
        start = 0
        for row, items in zip(table.select(wanted).to_pylist(), _items_of_rows(table, self._per), strict=True):
            if items:
                facts = {name: row[name] for name in _SOURCE_FACTS}
                facts["source_short_side"] = min(row["source_height"], row["source_width"])
                yield row["id"], facts | row.get("measures", {}), range(start, start := start + items)

    @cached_property
    def _item_starts(self) -> list[int]:
        counts = (self._items_of_group(group, self._per) for group in range(self._file.num_row_groups))
        return list(accumulate(counts, initial=0))

    def _items_of_group(self, number: int, per: Per) -> int:
        """The footer tells, unless the group has both first and later parts."""
        group = self._file.metadata.row_group(number)
        parts = group.column(self._columns["part_index"]).statistics
        if parts is not None and parts.max == 0:
            # Parquet counts an empty list as one value, as we do.
            return int(group.num_rows if per == "view" else group.column(self._columns["annotations"]).num_values)
        if parts is not None and parts.min > 0:
            return 0
        return sum(_items_of_rows(self._file.read_row_group(number, _counting_columns(per), use_threads=False), per))

    def _read_group(self, number: int) -> _Group:
        if self._group is None or self._group.number != number:
            rows = self._file.read_row_group(number, use_threads=False)
            starts = accumulate(_items_of_rows(rows, self._per), initial=self._item_starts[number])
            self._group = _Group(number, rows, list(starts))
        return self._group

    def _parts(self, group: _Group, row: int) -> list[Row]:
        parts: list[Row] = group.rows.slice(row, 1).to_pylist()
        for number in range(1, parts[0]["part_count"]):
            row += 1
            if row == group.rows.num_rows:
                group, row = self._read_group(group.number + 1), 0
            parts += group.rows.slice(row, 1).to_pylist()
            if parts[-1]["id"] != parts[0]["id"].removesuffix("0") + str(number):
                raise ValueError(f"the parts of {parts[0]['id']} are not adjacent and in order")
        return parts


def _counting_columns(per: Per) -> list[str]:
    return ["part_index"] if per == "view" else ["part_index", "annotations"]


def _items_of_rows(table: pa.Table, per: Per) -> list[int]:
    """Items start at a view's first part. A view without annotations is one item all the same."""
    parts = table["part_index"].to_pylist()
    annotations = [1] * len(parts) if per == "view" else pc.list_value_length(table["annotations"]).to_pylist()
    return [0 if part else max(1, count) for part, count in zip(parts, annotations, strict=True)]
