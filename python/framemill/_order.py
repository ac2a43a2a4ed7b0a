"""The order of a stream's items, as arithmetic that reads nothing, so that an epoch can be entered anywhere.

An epoch lines all shards up. Each rank takes a stretch of that line, and cuts it into one *lane* for each of its
loader's workers. A worker reads its lane from end to end, through a shuffle buffer.
"""

import random
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple


class Line:
    """The dataset's item for each place of an epoch."""

    def __init__(self, shard_starts: Sequence[int], draws: random.Random | None) -> None:
        self._shards = [range(start, end) for start, end in pairwise(shard_starts)]
        self._count, self._turn = shard_starts[-1], 0
        if draws and self._count:
            draws.shuffle(self._shards)
            # Or the ranks would always split a dataset of one shard at the same items.
            self._turn = draws.randrange(self._count)
        self._starts = list(accumulate(map(len, self._shards), initial=0))

    def __getitem__(self, place: int) -> int:
        place = (place + self._turn) % self._count
        number = bisect_right(self._starts, place) - 1
        return self._shards[number][place - self._starts[number]]

    def stirred(self, share: range, draws: random.Random) -> Callable[[int], int]:
        """Returns the item for each place of a share, once the share's stretches of shards have been shuffled."""
        edges = {(start - self._turn) % self._count for start in self._starts}
        inside = Line([0, *sorted(edge - share.start for edge in edges if edge in share[1:]), len(share)], draws)
        return lambda place: self[share.start + inside[place - share.start]]


def lanes(share: range, workers: int, batch_size: int) -> list[range]:
    """Deals whole batches out in turns, as a loader will ask for them, so that only the very last is short."""
    rounds, rest = divmod(len(share), workers * batch_size)
    sizes = (rounds * batch_size + min(batch_size, max(0, rest - lane * batch_size)) for lane in range(workers))
    return [share[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def buffered(count: int, size: int, draws: random.Random) -> Iterator[int]:
    """Yields the numbers below a count as they leave a shuffle buffer that they enter in order."""
    held: list[int] = []
    for number in range(count):
        held.append(number)
        if len(held) == size:
            slot = draws.randrange(size)
            held[slot], held[-1] = held[-1], held[slot]
            yield held.pop()
    draws.shuffle(held)
    yield from held


class Position(NamedTuple):
    """How far a rank is into an epoch.

    Attributes:
        taken: The items taken from each lane. Empty at the start, when any number of lanes will do.
        next_lane: Whose turn it is.
        finished: Whether no batch is left.
    """

    taken: tuple[int, ...] = ()
    next_lane: int = 0
    finished: bool = False

    @property
    def is_midway(self) -> bool:
        """Only then does it depend on the epoch's order."""
        return any(self.taken) and not self.finished

    def after(self, steps: int, batch_size: int, drop_last: bool, sizes: Sequence[int]) -> "Position | None":
        """Follows a loader, which asks its workers in turns. Returns None if it has not that many batches."""
        if self.finished:
            return None if steps else self
        taken, least = list(self.taken or [0] * len(sizes)), batch_size if drop_last else 1
        turns = deque(range(len(sizes)))
        turns.rotate(-self.next_lane)
        while steps and turns:
            lane = turns.popleft()
            if sizes[lane] - taken[lane] >= least:
                taken[lane] = min(sizes[lane], taken[lane] + batch_size)
                turns.append(lane)
                steps -= 1
        finished = all(sizes[lane] - taken[lane] < least for lane in turns)
        return None if steps else Position(tuple(taken), turns[0], finished)
