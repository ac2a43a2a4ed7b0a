"""Reads a dataset's items by number, with one file open."""

from typing import NamedTuple

from ._annotations import Annotations, text_of
from ._clip import Clip, SoundFormat, join
from ._columns import AddedValues
from ._index import Index
from ._shard import Row, ShardFile


class StoredItem(NamedTuple):
    """An item that is read but not yet decoded, and so no larger than it is in its shard."""

    shard: str
    parts: list[Row]
    annotation: int
    own_caption: Row


class Reader:
    """Serves one thread of one process."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._sound = SoundFormat.of(index.descriptor)
        self._file: ShardFile | None = None
        self._added = AddedValues(index.columns)

    def read(self, item: int) -> StoredItem:
        shard, number = self._index.locate(item)
        with self._index.folder.blaming(f"data/{shard.name}"):
            if self._file is None or self._file.name != shard.name:
                file = ShardFile(self._index.folder, shard.name, shard.size, self._index.per)
                if len(file) != shard.items:
                    raise ValueError(f"it has {len(file)} items, but shards.jsonl says {shard.items}")
                self._file = file
            view = self._file.view(number)
        first, own_caption = self._added.add_to(view.parts[0], shard.name)
        return StoredItem(shard.name, [first, *view.parts[1:]], view.items.index(number), own_caption)

    def decode(self, stored: StoredItem) -> Clip:
        rows = Annotations(stored.parts[0]["annotations"])
        with self._index.folder.blaming(f"data/{stored.shard}"):
            if self._index.per == "view":
                return join(stored.parts, list(rows), self._sound) | stored.own_caption
            own = text_of(stored.parts[0], stored.annotation, self._index.descriptor)
            annotation = rows[stored.annotation] if rows else None
            return join(stored.parts, rows, self._sound) | own | stored.own_caption | {"annotation": annotation}
