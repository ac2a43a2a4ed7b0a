"""What a dataset's items are made of."""

import zlib
from bisect import bisect_left
from typing import Literal

from ._errors import UsageError
from ._folder import Folder
from ._index import Index
from ._rows import LACKING, UNLISTED, Joined, Rows

ItemKind = Literal["view", "annotation", "row"]

_ADVICE = {
    LACKING: "it failed or lay beyond --limit, and 'framemill inspect' tells more",
    UNLISTED: "run its job again, with --refresh if they have changed or --prune if they are gone",
}


def _first(row: Joined) -> int:
    return row.entries[0]


class Items:
    """An item is one entry of the index, or for a manifest's row one for each of its videos.

    Attributes:
        starts: With `by_shard`, the number of the first item whose first entry is in each shard, and then the length.
    """

    def __init__(self, folder: Folder, per: ItemKind, keep: str | None, *, by_shard: bool) -> None:
        if per not in ("view", "annotation", "row"):
            raise UsageError(f"per cannot be {per!r}; it is 'view', 'annotation' or 'row'")
        self.per = per
        self.index = Index(folder, "annotation" if per == "row" else per, keep)
        self.starts, self.left_out = self.index.starts, self.index.left_out
        self._rows: list[Joined] | None = None
        if per == "row":
            rows = Rows(self.index)
            in_order = sorted(rows.whole, key=_first)
            self._rows = in_order if by_shard else rows.whole
            self.starts = [bisect_left(in_order, start, key=_first) for start in self.index.starts]
            # Clips that the user has left out need no warning.
            for reason in _ADVICE.keys() & rows.left_out.keys() - ({LACKING} if self.left_out else set()):
                self.index.warn(f"has {rows.left_out[reason]} rows {reason}, which are left out; {_ADVICE[reason]}", 4)
            self.left_out = self.left_out | rows.left_out

    def __len__(self) -> int:
        return self.starts[-1]

    def entries(self, item: int) -> tuple[int, ...]:
        return (item,) if self._rows is None else self._rows[item].entries

    def root(self, item: int) -> str | None:
        return None if self._rows is None else self._rows[item].root

    def most_entries(self) -> int:
        return max((len(row.entries) for row in self._rows or ()), default=1)

    def digest(self) -> int:
        """Changes whenever an item's number would stand for another."""
        digest = self.index.digest()
        return digest if self._rows is None else zlib.crc32(repr([row.entries for row in self._rows]).encode(), digest)
