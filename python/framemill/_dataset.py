"""Random access to a dataset."""

import operator
import os
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, SupportsIndex

from pyarrow.fs import FileSystem

from ._clip import Clip
from ._folder import Folder
from ._index import Index
from ._reader import Reader
from ._shard import Per

if TYPE_CHECKING:  # A DataLoader takes any sequence, but its type hints do not say so.
    from torch.utils.data import Dataset as _Base
else:
    _Base = Iterable


class Dataset(_Base[Clip]):
    """A dataset's clips, by number.

    An item is a dict of one view of one clip, with its parts joined: `pixels` as a NumPy array, the row's other
    columns, `tensors` by name, and `annotations` parsed. A dataset with sound also gives `audio`, as floats by
    channel and time, and `audio_rate`. What `framemill annotate` has added is there too. Reading an item reads the
    row groups that hold it.

    Args:
        path: The job's output: a local folder, or a URL that pyarrow opens, such as `gs://` or `s3://`.
        per: With "annotation", a view is an item for each of its manifest rows, which is under `annotation`
            and gives the item its label and caption.
        keep: Rules that a clip has to pass, such as "motion>=0.5 text<0.01", by any stored or added measure.
        filesystem: The pyarrow file system that `path` is on, if its URL does not say enough.

    Attributes:
        label_map: Each class's number by its name, if the job had a `--labelMap`.
        left_out: How many clips `keep` or a person's deletions leave out, by the reason.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        per: Per = "view",
        keep: str | None = None,
        filesystem: FileSystem | None = None,
    ):
        self._index = Index(Folder(path, filesystem), per, keep)
        self._local = threading.local()
        self.label_map: dict[str, int] = self._index.descriptor["label_map"]
        self.left_out = self._index.left_out

    def __len__(self) -> int:
        return len(self._index)

    def __getitem__(self, number: SupportsIndex) -> Clip:
        item = operator.index(number)
        if not -len(self) <= item < len(self):
            raise IndexError(f"{self!r} has no item {item}")
        if getattr(self._local, "process", None) != os.getpid():
            self._local.reader, self._local.process = Reader(self._index), os.getpid()
        reader: Reader = self._local.reader
        return reader.decode(reader.read(item % len(self)))

    def __iter__(self) -> Iterator[Clip]:
        return map(self.__getitem__, range(len(self)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_local"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _local=threading.local())

    def __repr__(self) -> str:
        return f"<framemill.Dataset of {len(self)} items in {self._index.folder.name}>"
