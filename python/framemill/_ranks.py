"""Which rank this process is, and which share of an epoch that gives it."""

import math
import sys
from typing import Any, NamedTuple

from ._errors import UsageError, positive


class Rank(NamedTuple):
    number: int
    world_size: int

    def share(self, count: int) -> range:
        """Shares are equally long and cover the count, so a share's last step may be the next one's first."""
        start = self.number * count // self.world_size
        return range(start, start + math.ceil(count / self.world_size))


class Ranks:
    """Asks torch.distributed late, since frameworks make datasets before they start it."""

    def __init__(self, rank: int | None, world_size: int | None) -> None:
        self._given = rank is not None or world_size is not None
        self._rank = Rank(0, 1)
        if self._given:
            if rank is None or world_size is None:
                raise UsageError("give both rank and world_size, or neither for those of torch.distributed")
            if rank not in range(positive("world_size", world_size)):
                raise UsageError(f"rank must be from 0 to {world_size - 1}, not {rank!r}")
            self._rank = Rank(int(rank), int(world_size))

    def current(self) -> Rank:
        group = sys.modules.get("torch.distributed")
        if not self._given and group and group.is_available() and group.is_initialized():
            self._rank = Rank(group.get_rank(), group.get_world_size())
        return self._rank

    def __getstate__(self) -> dict[str, Any]:
        self.current()  # A spawned loader worker has no process group to ask.
        return vars(self)
