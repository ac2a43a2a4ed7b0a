"""Which shards a dataset has, and how many items each holds."""

import json
import re
import warnings
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from . import _keep
from ._columns import DELETED, Columns
from ._errors import DatasetError, UsageError
from ._folder import Folder
from ._shard import Per, ShardFile

_FORMAT_VERSION = 1
_SHARD_NAME = re.compile(r"[0-9a-f]{21}-\d+-\d+\.parquet")
_OTHER_READERS = {"tfrecord": "TensorFlow's tf.data.TFRecordDataset", "webdataset": "the webdataset library"}
SCAN_THREADS = 16

_T = TypeVar("_T")


class Shard(NamedTuple):
    """Its counts are of what it stores, be that kept or not."""

    name: str
    size: int
    views: int
    items: int


class Index:
    """Opens no shard that `shards.jsonl` has counted, unless some of its clips may have to be left out."""

    def __init__(self, folder: Folder, per: Per, keep: str | None) -> None:
        self.folder, self.per = folder, per
        rules = _keep.parse(keep)
        self.descriptor = read_descriptor(folder)
        if (kind := self.descriptor["settings"]["format"]) != "parquet":
            raise UsageError(
                f"{folder.name} has the format {kind}, and this package reads Parquet; read it with"
                f" {_OTHER_READERS.get(kind, 'its own library')} as docs/reading.md shows, or make it again with"
                " --format=parquet"
            )
        with folder.blaming("shards.jsonl"):
            lines = self._read_shard_list()
            sizes = self._shard_sizes(lines)
            counts = self._listed_counts(lines, sizes)
            checksums = {name: line["crc32c"] for name, line in lines.items()}
        self.columns = Columns(folder, checksums if self.descriptor["complete"] else None)
        sizes = {name: size for name, size in sizes.items() if name not in self.columns.behind}
        uncounted = {name: size for name, size in sizes.items() if name not in counts}
        counts.update(zip(uncounted, self.scan(uncounted.items(), self._count), strict=True))
        self.shards = [Shard(name, sizes[name], counts[name]["view"], counts[name][per]) for name in sorted(sizes)]
        self.left_out: dict[str, int] = {}
        self._kept = self._choose(rules)
        self.starts = [0, *accumulate(len(self.kept(shard)) for shard in self.shards)]

    def __len__(self) -> int:
        return self.starts[-1]

    def locate(self, item: int) -> tuple[Shard, int]:
        """Returns an item's shard, and its number there."""
        number = bisect_right(self.starts, item) - 1
        return self.shards[number], self.kept(self.shards[number])[item - self.starts[number]]

    def kept(self, shard: Shard) -> Sequence[int]:
        """Returns the numbers that its items have in a shard."""
        return self._kept.get(shard.name, range(shard.items))

    def digest(self) -> int:
        """Changes whenever an item's number would stand for another."""
        digest = zlib.crc32(repr([(shard.name, shard.items) for shard in self.shards]).encode())
        for shard in self.shards:
            if len(self.kept(shard)) < shard.items:
                digest = zlib.crc32(f"{shard.name} {self.kept(shard)}".encode(), digest)
        return digest

    def scan(self, names_and_sizes: Iterable[tuple[str, int]], look: Callable[[ShardFile], _T]) -> list[_T]:
        """Looks into several shards at a time, since most of the time goes into waiting for them."""

        def visit(shard: tuple[str, int]) -> _T:
            with self.folder.blaming(f"data/{shard[0]}"), closing(ShardFile(self.folder, *shard, self.per)) as file:
                return look(file)

        with ThreadPoolExecutor(SCAN_THREADS) as pool:
            return list(pool.map(visit, names_and_sizes))

    def gather(self, look: Callable[[ShardFile], Sequence[_T]]) -> list[_T]:
        """Returns a value for each item, given a function that returns one for all that a shard stores."""
        by_shard = self.scan([(shard.name, shard.size) for shard in self.shards], look)
        return [values[at] for shard, values in zip(self.shards, by_shard, strict=True) for at in self.kept(shard)]

    def _choose(self, rules: list[_keep.Rule]) -> dict[str, Sequence[int]]:
        sizes = {shard.name: shard.size for shard in self.shards if rules or self.columns.has(DELETED, shard.name)}
        choices = self.scan(sizes.items(), lambda file: _keep.choose(file, rules, self.columns))
        self.left_out = dict(sum((choice.left_out for choice in choices), Counter[str]()))
        for reason, count in self.left_out.items():
            if reason.startswith(_keep.MISSING):
                self.warn(
                    f"has {count} clips {reason}, which keep leaves out; 'framemill annotate' adds what is missing"
                )
        return {name: choice.items for name, choice in zip(sizes, choices, strict=True)}

    def _count(self, file: ShardFile) -> dict[str, int]:
        return {per: file.count(per) for per in {"view", self.per}}

    def _read_shard_list(self) -> dict[str, dict[str, Any]]:
        text = self.folder.read("shards.jsonl") or b""
        return {line["name"]: line for line in map(json.loads, text.decode().splitlines())}

    def _shard_sizes(self, lines: dict[str, dict[str, Any]]) -> dict[str, int]:
        with self.folder.blaming("data"):
            present = self.folder.sizes("data")
        if not self.descriptor["complete"]:
            self.warn("is unfinished, so videos may be missing; let its job end, or run the same command again")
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
            self.warn(f"has shards that its shards.jsonl does not list, such as data/{strays[0]}; they are left out")
        return {name: present[name] for name in lines}

    def _listed_counts(self, lines: dict[str, dict[str, Any]], sizes: dict[str, int]) -> dict[str, dict[str, int]]:
        current = {name: line for name, line in lines.items() if sizes.get(name) == line["bytes"]}
        # Some shards count only their rows. They are the views if there are no more of them than clips.
        rows = sum(line["rows"] for line in lines.values())
        if self.per == "view" and self.descriptor["complete"] and rows == self.descriptor["counts"]["clips"]:
            return {name: {"view": line["rows"]} for name, line in current.items()}
        return {name: line["items"] for name, line in current.items() if "items" in line}

    def warn(self, text: str, depth: int = 6) -> None:
        """`depth` leads to the line that makes a Dataset or a Stream."""
        warnings.warn(f"{self.folder.name} {text}", stacklevel=depth)


def read_descriptor(folder: Folder) -> dict[str, Any]:
    """Returns the `dataset.json` of a dataset whose shards have any format."""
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
        if "format" not in descriptor["settings"]:
            raise ValueError("it names no format")
    return descriptor
