"""Reads a dataset's items by number, with one file open for each video of an item."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ._annotations import Annotations, text_of
from ._clip import Clip, SoundFormat, join
from ._columns import AddedValues
from ._items import Items
from ._shard import Row, ShardFile
from ._window import Window

Transform = Callable[[Clip], Any]

_OPEN_FILES = 8  # Each holds a row group.
_OF_A_ROW = ("id", "annotation", "label", "label_index", "caption")


class StoredView(NamedTuple):
    """A view that is read but not yet decoded, and so no larger than it is in its shard."""

    shard: str
    parts: list[Row]
    annotation: int
    own_caption: Row
    slots: range | None


class Reader:
    """Serves one thread of one process."""

    def __init__(self, items: Items, window: Window | None, transform: Transform | None) -> None:
        self._items, self._index = items, items.index
        self._window, self._transform = window, transform
        self._sound = SoundFormat.of(self._index.descriptor)
        self._files: dict[int, ShardFile] = {}
        self._added = AddedValues(self._index.columns)

    def read(self, item: int, place: float) -> list[StoredView]:
        """`place` is where a window lies, from 0 up to 1. A row's videos share it, so cameras stay in step."""
        return [
            self._read_view(entry, min(at, _OPEN_FILES - 1), place)
            for at, entry in enumerate(self._items.entries(item))
        ]

    def decode(self, number: int, stored: list[StoredView]) -> Any:
        clips = list(map(self._decode_view, stored))
        item = clips[0]
        if self._items.per == "row":
            item = {key: item[key] for key in _OF_A_ROW} | {"videos": clips, "root": self._items.root(number)}
        return self._transform(item) if self._transform else item

    def _read_view(self, entry: int, handle: int, place: float) -> StoredView:
        shard, number = self._index.locate(entry)
        with self._index.folder.blaming(f"data/{shard.name}"):
            file = self._files.get(handle)
            if file is None or file.name != shard.name:
                by_window = self._window is not None
                file = ShardFile(self._index.folder, shard.name, shard.size, self._index.per, by_window=by_window)
                if len(file) != shard.items:
                    raise ValueError(f"it has {len(file)} items, but shards.jsonl says {shard.items}")
                self._files[handle] = file
            view = file.view(number)
            parts, slots = view.parts, None
            if self._window is not None:
                slots = self._window.slots(sum(part["shape"][0] for part in parts), place)
                parts = file.window(view, slots)
        first, own_caption = self._added.add_to(parts[0], shard.name)
        return StoredView(shard.name, [first, *parts[1:]], view.items.index(number), own_caption, slots)

    def _decode_view(self, stored: StoredView) -> Clip:
        rows = Annotations(stored.parts[0]["annotations"])
        with self._index.folder.blaming(f"data/{stored.shard}"):
            if self._index.per == "view":
                return join(stored.parts, list(rows), self._sound, stored.slots) | stored.own_caption
            own = text_of(stored.parts[0], stored.annotation, self._index.descriptor)
            own |= stored.own_caption | {"annotation": rows[stored.annotation] if rows else None}
            return join(stored.parts, rows, self._sound, stored.slots) | own
