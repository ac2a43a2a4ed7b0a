"""Joins the videos of each manifest row, by the same rules as `framemill export` does."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ._annotations import plain_name
from ._errors import DatasetError
from ._index import Index
from ._shard import ShardFile

LACKING = "lacking a video"
UNLISTED = "of several videos that are not listed"
WITHOUT_VIDEO = "without a video"

_LIST_NAME = re.compile(r"rows-[0-9a-f]{16}(-[0-9a-f]{16}){2}\.jsonl")
_SEVERAL = re.compile(r"""\[.*["'l}][,\s]+["'n{]""", re.DOTALL)


class _Video(NamedTuple):
    """A stored video.

    Attributes:
        unclaimed: By their checksum, the numbers of its annotations that no row has been found for yet.
        of_several: The checksums of those that show that their row had more videos.
        views: By clip and view, the number of the first item in the index, or None if that is left out.
    """

    unclaimed: dict[str, list[int]]
    of_several: set[str]
    views: dict[tuple[int, int], int | None]


class Joined(NamedTuple):
    """The numbers that a row's videos have in an index by annotation, and where its relative paths start."""

    entries: tuple[int, ...]
    root: str | None


class Rows:
    """The rows that have all their videos, in their manifests' order.

    Attributes:
        left_out: How many others there are, by the reason.
    """

    def __init__(self, index: Index) -> None:
        self.whole: list[Joined] = []
        self.left_out: defaultdict[str, int] = defaultdict(int)
        self._videos: dict[str, _Video] = {}
        self._find_videos(index)
        absent: set[str] = set()
        for members, root in _listed_rows(index):
            absent.update(video for video, _ in members if video not in self._videos)
            self._take_listed(members, root)
        self._take_unlisted()
        # A video without clips that no list names had one row at least.
        if (unnamed := index.descriptor.get("counts", {}).get("videos", 0) - len(self._videos) - len(absent)) > 0:
            self.left_out[LACKING] += unnamed

    def _find_videos(self, index: Index) -> None:
        found = index.scan([(shard.name, shard.size) for shard in index.shards], _views_of)
        for shard, start, views in zip(index.shards, index.starts, found, strict=False):
            numbers = {stored: start + at for at, stored in enumerate(index.kept(shard))}
            for video_id, video, place, first in views:
                self._videos.setdefault(video_id, video).views[place] = numbers.get(first)

    def _take_listed(self, members: list[tuple[str, str]], root: str | None) -> None:
        claimed = {member: self._claim(*member) for member in dict.fromkeys(members)}
        found = [(self._videos[member[0]], at) for member in members if (at := claimed[member]) is not None]
        if not members:
            self.left_out[WITHOUT_VIDEO] += 1
        elif len(found) == len(members):
            self._join(found, root)
        elif found or any(video not in self._videos for video, _ in members):
            self.left_out[LACKING] += 1
        # Otherwise the row has been edited, and its videos keep what it said until they are refreshed.

    def _claim(self, video: str, checksum: str) -> int | None:
        numbers = self._videos[video].unclaimed.get(checksum) if video in self._videos else None
        return numbers.pop(0) if numbers else None

    def _take_unlisted(self) -> None:
        """Any other annotation is a row of one video, unless it shows that it had more."""
        of_several = set()
        for _, video in sorted(self._videos.items()):
            for checksum, numbers in video.unclaimed.items():
                for number in numbers:
                    if checksum in video.of_several:
                        of_several.add(checksum)
                    else:
                        self._join([(video, number)], None)
        if of_several:
            self.left_out[UNLISTED] = len(of_several)

    def _join(self, members: list[tuple[_Video, int]], root: str | None) -> None:
        """Videos that have several clips or views are joined number by number."""
        for place in sorted({place for video, _ in members for place in video.views}):
            items = tuple(first + at for video, at in members if (first := video.views.get(place)) is not None)
            if len(items) == len(members):
                self.whole.append(Joined(items, root))
            else:
                self.left_out[LACKING] += 1


def _views_of(file: ShardFile) -> list[tuple[str, _Video, tuple[int, int], int]]:
    """Keeps no annotation's text, since a dataset's may not fit the memory."""
    videos: dict[str, _Video] = {}
    views = []
    for (row, *_), items in file.light_views(["video_id", "source", "clip_index", "view_index", "annotations"]):
        if row["video_id"] not in videos:
            video = videos[row["video_id"]] = _Video({}, set(), {})
            for number, text in enumerate(row["annotations"] or ["{}"]):
                checksum = f"{zlib.crc32(text.encode()):08x}"
                video.unclaimed.setdefault(checksum, []).append(number)
                if _names_several(text, row["source"].rpartition("/")[2]):
                    video.of_several.add(checksum)
        views.append((row["video_id"], videos[row["video_id"]], (row["clip_index"], row["view_index"]), items.start))
    return views


def _names_several(annotation: str, file: str) -> bool:
    for name, cell in json.loads(annotation).items():
        if isinstance(cell, list):
            is_list, has_file = len(cell) > 1, any(isinstance(item, str) and item.endswith(file) for item in cell)
        else:
            is_list, has_file = bool(_SEVERAL.match(str(cell).strip())), file in str(cell)
        if is_list and (plain_name(name) == "videos" or (has_file and "." in file)):
            return True
    return False


def _listed_rows(index: Index) -> Iterator[tuple[list[tuple[str, str]], str | None]]:
    """Yields each row's videos, as an id and the checksum of the annotation that the row gives it, and its root."""
    root = None
    with index.folder.blaming("rows"):
        names = sorted(filter(_LIST_NAME.fullmatch, index.folder.sizes("rows")))
    for file in (f"rows/{name}" for name in names):
        try:
            _origin, *lines = (index.folder.read(file) or b"").splitlines()
            for line in map(json.loads, lines):
                root = line.get("root", root)
                yield [(video["id"], video["annotation"]) for video in line["videos"]], root
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise DatasetError(
                f"cannot read {index.folder.describe(file)}: {error}; if it is damaged, remove it and run the job again"
            ) from error
