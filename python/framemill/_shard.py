"""One Parquet shard: where its items are, and their rows."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._errors import DatasetError
from ._folder import Folder
from ._pages import PixelPages

Per = Literal["view", "annotation"]
Row = dict[str, Any]
Shape = tuple[int, int, int]
"""Frames, height and width."""

TAKEN = "_taken"
"""The key under which a part that was read for a window has the numbers of the frames that it holds."""

_FRAMES = ("pixels", "images")
_SOURCE_FACTS = ("source_height", "source_width", "source_fps", "source_frames")


class View(NamedTuple):
    """The rows of one view of one clip, and the numbers that its items have in their shard."""

    parts: list[Row]
    items: range
    places: list[tuple[int, int]]
    """Each part's row group, and its row there."""


class _Group(NamedTuple):
    number: int
    rows: pa.Table
    item_starts: list[int]


class ShardFile:
    """Keeps its latest row group and view, so that reading in order reads each once."""

    def __init__(self, folder: Folder, name: str, size: int, per: Per, *, by_window: bool = False) -> None:
        """With `by_window`, a view comes without its frames, of which `window` then reads some."""
        source = folder.open(f"data/{name}")
        if source.size() != size:
            raise DatasetError(
                f"{folder.describe('data/' + name)} has changed since the dataset was opened; open the dataset again"
            )
        self.name, self._per = name, per
        self._file = pq.ParquetFile(source, pre_buffer=True)
        self._columns = {column.path.partition(".")[0]: number for number, column in enumerate(self._file.schema)}
        self._group: _Group | None = None
        self._view = View([], range(0), [])
        self._read_at_once = [name for name in self._columns if name not in _FRAMES] if by_window else None
        self._pages = PixelPages(source)
        self._pixel_starts: dict[int, list[int] | None] = {}
        self._frames: tuple[int, pa.ChunkedArray] | None = None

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
            parts, places = self._parts(group, row)
            self._view = View(parts, range(group.item_starts[row], group.item_starts[row + 1]), places)
        return self._view

    def window(self, view: View, slots: range) -> list[Row]:
        """Returns a view's parts with only some of its frames. An MP4 stays whole."""
        parts, start = [], 0
        for part, place in zip(view.parts, view.places, strict=True):
            own = slots[bisect_left(slots, start) : bisect_left(slots, start + part["shape"][0])]
            taken = range(own.start - start, own.stop - start, own.step)
            frames: Row = {}
            if part["encoding"] == "raw":
                frames["pixels"] = self._raw_frames(part, *place, taken) if taken else b""
            elif part["encoding"] != "mp4":
                frames["images"] = [self._cell("images", *place)[at].as_py() for at in taken]
            parts.append(part | frames | {TAKEN: taken})
            start += part["shape"][0]
        return parts

    def has(self, column: str) -> bool:
        return column in self._columns

    def light_views(self, columns: Iterable[str]) -> Iterator[tuple[list[Row], range]]:
        """Yields some columns of each view's parts, and the numbers of its items."""
        wanted = [name for name in set(columns) if self.has(name)]
        table = self._file.read(list({*wanted, *_counting_columns(self._per)}), use_threads=False)
        rows, counts = table.select(wanted).to_pylist(), _items_of_rows(table, self._per)
        start = 0
        for first, end in pairwise([*(at for at, count in enumerate(counts) if count), len(rows)]):
            yield rows[first:end], range(start, start := start + counts[first])

    def shapes(self) -> list[Shape]:
        """Returns each item's shape, without reading pixels."""
        shapes: list[Shape] = []
        for parts, items in self.light_views(["shape", "layout"]):
            height, width = (parts[0]["shape"][parts[0]["layout"].index(axis)] for axis in "HW")
            shapes += [(sum(part["shape"][0] for part in parts), height, width)] * len(items)
        return shapes

    def views(self) -> Iterator[tuple[str, dict[str, float | None], range]]:
        """Yields each view's id, the stored numbers that rules can name, and the numbers of its items."""
        for (row, *_), items in self.light_views(["id", *_SOURCE_FACTS, "measures"]):
            facts = {name: row[name] for name in _SOURCE_FACTS}
            facts["source_short_side"] = min(row["source_height"], row["source_width"])
            yield row["id"], facts | row.get("measures", {}), items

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
            rows = self._file.read_row_group(number, self._read_at_once, use_threads=False)
            starts = accumulate(_items_of_rows(rows, self._per), initial=self._item_starts[number])
            self._group = _Group(number, rows, list(starts))
        return self._group

    def _parts(self, group: _Group, row: int) -> tuple[list[Row], list[tuple[int, int]]]:
        parts: list[Row] = group.rows.slice(row, 1).to_pylist()
        places = [(group.number, row)]
        for number in range(1, parts[0]["part_count"]):
            row += 1
            if row == group.rows.num_rows:
                group, row = self._read_group(group.number + 1), 0
            parts += group.rows.slice(row, 1).to_pylist()
            places.append((group.number, row))
            if parts[-1]["id"] != parts[0]["id"].removesuffix("0") + str(number):
                raise ValueError(f"the parts of {parts[0]['id']} are not adjacent and in order")
        return parts, places

    def _raw_frames(self, part: Row, group: int, row: int, taken: range) -> bytes:
        if group not in self._pixel_starts:
            rows = self._read_group(group).rows.select(["shape", "dtype"]).to_pylist()
            chunk = self._file.metadata.row_group(group).column(self._columns["pixels"])
            self._pixel_starts[group] = self._pages.locate(chunk, list(map(_raw_bytes, rows)))
        size = _raw_bytes(part) // part["shape"][0]
        if starts := self._pixel_starts[group]:
            return self._pages.read(starts[row], size, taken)
        pixels = self._cell("pixels", group, row).as_buffer()
        return b"".join(pixels[at * size : (at + 1) * size] for at in taken)

    def _cell(self, column: str, group: int, row: int) -> pa.Scalar:
        """All rows of a shard have their frames in the same column."""
        if self._frames is None or self._frames[0] != group:
            self._frames = group, self._file.read_row_group(group, [column], use_threads=False)[column]
        return self._frames[1][row]


def _raw_bytes(row: Row) -> int:
    return int(math.prod(row["shape"]) * np.dtype(row["dtype"]).itemsize)


def _counting_columns(per: Per) -> list[str]:
    return ["part_index"] if per == "view" else ["part_index", "annotations"]


def _items_of_rows(table: pa.Table, per: Per) -> list[int]:
    """Items start at a view's first part. A view without annotations is one item all the same."""
    parts = table["part_index"].to_pylist()
    annotations = [1] * len(parts) if per == "view" else pc.list_value_length(table["annotations"]).to_pylist()
    return [0 if part else max(1, count) for part, count in zip(parts, annotations, strict=True)]
