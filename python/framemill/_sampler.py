"""Batches of clips that have one shape."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator

from ._dataset import Dataset
from ._errors import UsageError, positive, whole
from ._ranks import Ranks
from ._shard import Shape, ShardFile


class ShapeSampler:
    """A `batch_sampler` whose batches each have clips of one shape, so that they can be stacked.

    No clip is left out, and every rank gets as many batches. Making one reads the shapes from every shard.

    Args:
        dataset: The dataset that the loader reads.
        batch_size: The most clips in a batch.
        max_tokens: The most tokens in a batch. A clip that has more is a batch by itself.
        patch: The frames, height and width of one token. By default each pixel is one.
        shuffle: Whether each epoch has an order of its own.
        seed: Seeds those orders. It must be the same on all ranks.
        rank: This process's number; by default that of `torch.distributed`.
        world_size: The number of ranks, which goes with `rank`.
    """

    def __init__(
        self,
        dataset: Dataset,
        batch_size: int | None = None,
        *,
        max_tokens: int | None = None,
        patch: Shape = (1, 1, 1),
        shuffle: bool = False,
        seed: int = 0,
        rank: int | None = None,
        world_size: int | None = None,
    ) -> None:
        if not isinstance(dataset, Dataset):
            raise UsageError(f"ShapeSampler needs a framemill.Dataset, not a {type(dataset).__name__}")
        if batch_size is None and max_tokens is None:
            raise UsageError("ShapeSampler needs batch_size, max_tokens or both")
        if not isinstance(patch, tuple | list) or len(patch) != 3:
            raise UsageError(f"patch is a token's frames, height and width, such as (2, 28, 28), not {patch!r}")
        self._most_clips = len(dataset) if batch_size is None else positive("batch_size", batch_size)
        self._most_tokens = None if max_tokens is None else positive("max_tokens", max_tokens)
        self._patch = [positive("each side of patch", side) for side in patch]
        self._shuffle, self._seed, self._epoch = shuffle, whole("seed", seed), 0
        self._ranks = Ranks(rank, world_size)
        self._items: defaultdict[tuple[Shape, ...], list[int]] = defaultdict(list)
        shapes = dataset._items.index.gather(ShardFile.shapes)
        if window := dataset._window:
            shapes = [(len(window.slots(frames, 0)), height, width) for frames, height, width in shapes]
        for item in range(len(dataset)):
            self._items[tuple(shapes[entry] for entry in dataset._items.entries(item))].append(item)

    def set_epoch(self, epoch: int) -> None:
        """Chooses the order of the next pass."""
        self._epoch = whole("epoch", epoch)

    def __len__(self) -> int:
        batches = sum(math.ceil(len(items) / self._batch_size(shape)) for shape, items in self._items.items())
        return len(self._ranks.current().share(batches))

    def __iter__(self) -> Iterator[list[int]]:
        draws = random.Random(f"{self._seed} {self._epoch}")
        batches: list[list[int]] = []
        for shape, items in self._items.items():
            order, size = draws.sample(items, len(items)) if self._shuffle else items, self._batch_size(shape)
            batches += (order[start : start + size] for start in range(0, len(order), size))
        if self._shuffle:
            draws.shuffle(batches)
        return (batches[number] for number in self._ranks.current().share(len(batches)))

    def _batch_size(self, shapes: tuple[Shape, ...]) -> int:
        if self._most_tokens is None:
            return self._most_clips
        tokens = sum(
            math.prod(math.ceil(side / patch) for side, patch in zip(shape, self._patch, strict=True))
            for shape in shapes
        )
        return max(1, min(self._most_clips, self._most_tokens // tokens))
