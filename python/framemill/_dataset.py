"""Random access to a dataset."""

import operator
import os
import random
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex

from pyarrow.fs import FileSystem

from . import _lookup, _preview
from ._clip import Clip
from ._folder import Folder
from ._items import ItemKind, Items
from ._reader import Reader, Transform
from ._window import Window

if TYPE_CHECKING:  # A DataLoader takes any sequence, but its type hints do not say so.
    from torch.utils.data import Dataset as _Base
else:
    _Base = Iterable


class Dataset(_Base[Clip]):
    """A dataset's clips, by number or by id.

    An item is a dict of one view of one clip, with its parts joined: `pixels` as a NumPy array, the row's other
    columns, `tensors` by name, and `annotations` parsed. A dataset with sound also gives `audio`, as floats by
    channel and time, and `audio_rate`. What `framemill annotate` has added is there too. Reading an item reads the
    row groups that hold it.

    Args:
        path: The job's output: a local folder, or a URL that pyarrow opens, such as `gs://` or `s3://`.
        per: With "annotation", a view is an item for each of its manifest rows, which is under `annotation`
            and gives the item its label and caption. With "row", an item is a manifest row, with those keys and a
            list of its `videos`. A row that lacks one of them is left out.
        keep: Rules that a clip has to pass, such as "motion>=0.5 text<0.01", by any stored or added measure.
        window: How many frames to take of each clip, from a random place that Python's `random` draws.
        window_step: The stored frames for each one that a window takes.
        transform: Is given each item, and returns what to give in its place.
        filesystem: The pyarrow file system that `path` is on, if its URL does not say enough.

    Attributes:
        label_map: Each class's number by its name, if the job had a `--labelMap`.
        left_out: How many clips `keep` or a person's deletions leave out, and how many rows, by the reason.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        per: ItemKind = "view",
        keep: str | None = None,
        window: int | None = None,
        window_step: int = 1,
        transform: Transform | None = None,
        filesystem: FileSystem | None = None,
    ):
        self._window, self._transform = Window.of(window, window_step), transform
        self._folder = Folder(path, filesystem)
        self._options = {"per": per, "keep": keep, "window": window, "window_step": window_step, "transform": transform}
        self._items = Items(self._folder, per, keep, by_shard=False)
        self._local = threading.local()
        self.label_map: dict[str, int] = self._items.index.descriptor["label_map"]
        self.left_out = self._items.left_out

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, key: SupportsIndex | str) -> Clip:
        """Takes an item's number, or an id for which `find` has one item."""
        item = self._only(key) if isinstance(key, str) else operator.index(key)
        if not -len(self) <= item < len(self):
            raise IndexError(f"{self!r} has no item {item}")
        if getattr(self._local, "process", None) != os.getpid():
            self._local.reader, self._local.process = Reader(self._items, self._window, self._transform), os.getpid()
        reader: Reader = self._local.reader
        item %= len(self)
        clip: Clip = reader.decode(item, reader.read(item, random.random() if self._window else 0))
        return clip

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and key in self._numbers

    def column(self, name: str) -> list[Any]:
        """Returns each item's value for one of its keys, a measure or a column of the manifest, without any pixels.

        The values are as stored, before any window or transform. Those of a row are its first video's.
        """
        values = _lookup.column(self._items.index, name)
        return [values[self._items.entries(item)[0]] for item in range(len(self))]

    def find(self, id: str) -> list[int]:
        """Returns the numbers of the items that have an `id` or a `video_id`, or that a row with this id gave."""
        return list(self._numbers.get(id, ()))

    @cached_property
    def _numbers(self) -> dict[str, list[int]]:
        ids, numbers = _lookup.column(self._items.index, "id"), defaultdict[str, list[int]](list)
        for item in range(len(self)):
            views = [ids[entry] for entry in self._items.entries(item)]
            videos = [view.rpartition("#")[0] for view in views]
            # A row's id is followed by a number in those of its videos.
            row = [videos[0].removesuffix("/0")] if len(videos) > 1 else []
            for key in {*views, *videos, *row}:
                numbers[key].append(item)
        return dict(numbers)

    def _only(self, key: str) -> int:
        if len(numbers := self.find(key)) != 1:
            advice = "find gives their numbers" if numbers else "column('id') lists its ids"
            raise KeyError(f"{self!r} has {len(numbers)} items with the id {key!r}; {advice}")
        return numbers[0]

    def __iter__(self) -> Iterator[Clip]:
        return map(self.__getitem__, range(len(self)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_local"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _local=threading.local())

    def __repr__(self) -> str:
        return f"<framemill.Dataset of {len(self)} items in {self._folder.name}>"

    def _repr_html_(self) -> str:
        """Is what a notebook shows."""
        return _preview.page(self._items)
