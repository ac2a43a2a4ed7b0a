"""Which shards a dataset has, and how many items each holds."""

import json
import re
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from ._errors import DatasetError, UsageError
from ._folder import Folder
from ._shard import Per, ShardFile

_FORMAT_VERSION = 1
_SHARD_NAME = re.compile(r"[0-9a-f]{21}-\d+-\d+\.parquet")
_OTHER_READERS = {"tfrecord": "TensorFlow's tf.data.TFRecordDataset", "webdataset": "the webdataset library"}
_SCAN_THREADS = 16

_T = TypeVar("_T")


class Shard(NamedTuple):
    name: str
    size: int
    views: int
    items: int


class Index:
    """Opens no shard that `shards.jsonl` has counted."""

    def __init__(self, folder: Folder, per: Per) -> None:
        if per not in ("view", "annotation"):
            raise UsageError(f"per cannot be {per!r}; it is 'view' or 'annotation'")
        self.folder, self.per = folder, per
        self.descriptor = _read_descriptor(folder)
        with folder.blaming("shards.jsonl"):
            lines = self._read_shard_list()
            sizes = self._shard_sizes(lines)
            counts = self._listed_counts(lines, sizes)
        uncounted = {name: size for name, size in sizes.items() if name not in counts}
        counts.update(zip(uncounted, self.scan(uncounted.items(), self._count), strict=True))
        self.shards = [Shard(name, sizes[name], counts[name]["view"], counts[name][per]) for name in sorted(sizes)]
        self.starts = [0, *accumulate(shard.items for shard in self.shards)]

    def __len__(self) -> int:
        return self.starts[-1]

    def locate(self, item: int) -> tuple[Shard, int]:
        """Returns an item's shard, and its number there."""
        number = bisect_right(self.starts, item) - 1
        return self.shards[number], item - self.starts[number]

    def scan(self, names_and_sizes: Iterable[tuple[str, int]], look: Callable[[ShardFile], _T]) -> list[_T]:
        """Looks into several shards at a time, since most of the time goes into waiting for them."""

        def visit(shard: tuple[str, int]) -> _T:
            with self.folder.blaming(f"data/{shard[0]}"), closing(ShardFile(self.folder, *shard, self.per)) as file:
                return look(file)

        with ThreadPoolExecutor(_SCAN_THREADS) as pool:
            return list(pool.map(visit, names_and_sizes))

    def _count(self, file: ShardFile) -> dict[str, int]:
        return {per: file.count(per) for per in {"view", self.per}}

    def _read_shard_list(self) -> dict[str, dict[str, Any]]:
        text = self.folder.read("shards.jsonl") or b""
        return {line["name"]: line for line in map(json.loads, text.decode().splitlines())}

    def _shard_sizes(self, lines: dict[str, dict[str, Any]]) -> dict[str, int]:
        with self.folder.blaming("data"):
            present = self.folder.sizes("data")
        if not self.descriptor["complete"]:
            self._warn("is unfinished, so videos may be missing; let its job end, or run the same command again")
            return {name: size for name, size in present.items() if name in lines or _SHARD_NAME.fullmatch(name)}
        if len(lines) < self.descriptor["counts"]["shards"]:
            raise DatasetError(
                f"{self.folder.describe('shards.jsonl')} is missing or cut short; copy it again, or run the job again"
                " with --retryFailed"
            )
        if faulty := [name for name, line in lines.items() if present.get(name) != line["bytes"]]:
            raise DatasetError(
                f"{self.folder.describe('data/' + faulty[0])} is missing or has the wrong size ({len(faulty)} of"
                f" {len(lines)} shards are so); copy them again, or remove them and run the job again"
            )
        if strays := sorted(name for name in present.keys() - lines.keys() if _SHARD_NAME.fullmatch(name)):
            self._warn(f"has shards that its shards.jsonl does not list, such as data/{strays[0]}; they are left out")
        return {name: present[name] for name in lines}

    def _listed_counts(self, lines: dict[str, dict[str, Any]], sizes: dict[str, int]) -> dict[str, dict[str, int]]:
        current = {name: line for name, line in lines.items() if sizes.get(name) == line["bytes"]}
        # Some shards count only their rows. They are the views if there are no more of them than clips.
        rows = sum(line["rows"] for line in lines.values())
        if self.per == "view" and self.descriptor["complete"] and rows == self.descriptor["counts"]["clips"]:
            return {name: {"view": line["rows"]} for name, line in current.items()}
        return {name: line["items"] for name, line in current.items() if "items" in line}

    def _warn(self, text: str) -> None:
        warnings.warn(f"{self.folder.name} {text}", stacklevel=5)  # The line that makes a Dataset or Stream.


def _read_descriptor(folder: Folder) -> dict[str, Any]:
    with folder.blaming("dataset.json"):
        text = folder.read("dataset.json")
        if text is None:
            raise UsageError(f"{folder.name} is no dataset: it has no dataset.json; name the job's --output folder")
        descriptor: dict[str, Any] = json.loads(text)
        if "format_version" not in descriptor:
            raise UsageError(f"{folder.describe('dataset.json')} is not Framemill's; name the job's --output folder")
        if descriptor["format_version"] != _FORMAT_VERSION:
            raise UsageError(
                f"{folder.name} has format version {descriptor['format_version']}, and this package reads version"
                f" {_FORMAT_VERSION}; upgrade the framemill package"
            )
        if (kind := descriptor["settings"]["format"]) != "parquet":
            raise UsageError(
                f"{folder.name} has the format {kind}, and this package reads Parquet; read it with"
                f" {_OTHER_READERS.get(kind, 'its own library')} as docs/reading.md shows, or make it again with"
                " --format=parquet"
            )
    return descriptor
