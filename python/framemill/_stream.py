"""Sequential reading of a dataset, over ranks and loader workers."""

import importlib.util
import os
import random
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from pyarrow.fs import FileSystem

from ._bookmark import Bookmark, current_worker
from ._clip import Clip
from ._errors import UsageError, positive, whole
from ._folder import Folder
from ._items import ItemKind, Items
from ._loop import Counted, is_called_by_accelerate, latest_loop, notice_loop, ranks_that_share
from ._order import Line, Position, buffered, lanes
from ._ranks import Ranks
from ._reader import Reader, StoredView, Transform
from ._window import Window

if TYPE_CHECKING or importlib.util.find_spec("torch"):
    from torch.utils.data import IterableDataset as _Base
else:
    from collections.abc import Iterable as _Base

_BUFFER_BYTES = 256 << 20
_MAX_BUFFER_SIZE = 10_000


class Stream(_Base[Clip], Counted):
    """This rank's share of a dataset's clips, read in sequence. Its items are those of `Dataset`.

    Every rank takes as many steps, and no clip is left out, so a rank may repeat one clip of another's.

    Args:
        path: As for `Dataset`, and so are `per`, `keep`, `window`, `window_step`, `transform` and `filesystem`.
        shuffle: Whether each epoch has its own order of shards, and clips pass through a shuffle buffer.
        seed: Seeds those orders, and the places of windows. It must be the same on all ranks.
        rank: This process's number; by default that of `torch.distributed`.
        world_size: The number of ranks, which goes with `rank`.
        batch_size: The loader's. With it only the last batch is short, and not the last of each worker.
        buffer_size: The items in each worker's shuffle buffer; by default about 256 MiB of them, as stored.

    Attributes:
        label_map: Each class's number by its name, if the job had a `--labelMap`.
        left_out: As for `Dataset`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        shuffle: bool = False,
        seed: int = 0,
        rank: int | None = None,
        world_size: int | None = None,
        batch_size: int = 1,
        buffer_size: int | None = None,
        per: ItemKind = "view",
        keep: str | None = None,
        window: int | None = None,
        window_step: int = 1,
        transform: Transform | None = None,
        filesystem: FileSystem | None = None,
    ) -> None:
        self._ranks = Ranks(rank, world_size)
        self._shuffle, self._seed = bool(shuffle), whole("seed", seed)
        self._batch_size = positive("batch_size", batch_size)
        self._window, self._transform = Window.of(window, window_step), transform
        self._items = Items(Folder(path, filesystem), per, keep, by_shard=True)
        self._buffer_size = self._fitting_items() if buffer_size is None else positive("buffer_size", buffer_size)
        self._shards_digest = self._items.digest()
        self._bookmark = Bookmark()
        self._was_loaded = self._counter_lags = False
        self._reached: dict[int, Position] = {}  # By epoch, since a pass may outlive its epoch.
        self.label_map: dict[str, int] = self._items.index.descriptor["label_map"]
        self.left_out = self._items.left_out

    def __len__(self) -> int:
        """Returns the items of a whole epoch on this rank."""
        return len(self._share())

    @property
    def epoch(self) -> int:
        """The epoch of the latest pass, or else the one that `set_epoch` or `load_state_dict` chose."""
        return self._bookmark.epoch

    def set_epoch(self, epoch: int) -> None:
        """Chooses the order of the next passes. Without it, each pass is the next epoch.

        A state that was loaded still holds, if it is of this epoch. Accelerate counts from 0 again after a restart, so
        a stream that is to resume at a later epoch does not go back.
        """
        by_accelerate = is_called_by_accelerate()
        may_lag = self._was_loaded or by_accelerate
        self._counter_lags |= whole("epoch", epoch) < self.epoch and self._bookmark.is_unread and may_lag
        self._counter_lags |= self._was_loaded and by_accelerate
        is_ignored = self._counter_lags and may_lag and epoch <= self.epoch
        if epoch != self.epoch and not is_ignored:
            self._place(epoch, Position())
            self._bookmark.agreed = True
        self._bookmark.pin(not is_ignored)

    def state_dict(self, loader: Any = None, steps: int | None = None) -> dict[str, Any]:
        """Returns how far the epoch has come, as plain values that serve every rank.

        Args:
            loader: The DataLoader that the loop reads. It tells how many batches were taken, whatever is read ahead.
            steps: The batches of this loop that were used, if your own code holds some back.
        """
        loop = latest_loop(self)
        if loader is not None or steps is not None:
            position = self._reached_by(loader, steps)
        elif current_worker() is None and (
            self._bookmark.read_by_workers or (loop and loop.reads_ahead and not self._bookmark.is_unread)
        ):
            raise UsageError("a loader reads this stream ahead of your loop; call state_dict(loader)")
        else:
            position = self._reached.get(self.epoch) or self._bookmark.start_of_pass()
        return (
            {"epoch": self.epoch, "agreed": self._bookmark.agreed}
            | position._asdict()
            | {"taken": list(position.taken)}
            | self._settings()
        )

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass go on from a saved state. What was taken before it is not read again."""
        settings = self._settings()
        if not isinstance(state, Mapping) or not state.keys() >= {"epoch", *Position._fields, *settings}:
            raise UsageError("that is not the state of a Stream; pass what its state_dict returned")
        epoch, position = state["epoch"], Position(tuple(state["taken"]), state["next_lane"], state["finished"])
        for name, value in settings.items():
            if position.is_midway and state[name] != value:
                raise UsageError(
                    f"the state is of another order: its {name} is {state[name]!r}, and this stream's {value!r};"
                    " make the stream as it was and load the state once any process group has started, or leave the"
                    f" state out and call set_epoch({epoch + 1})"
                )
        # StatefulDataLoader loads a state only when a loop starts, so after set_epoch. It does that in each worker,
        # which cannot know whether the others had finished.
        if self.epoch == epoch + 1 and (position.finished or current_worker()):
            epoch, position = self.epoch, Position()
        else:
            self._bookmark.agreed = state.get("agreed", True)
        is_another_epoch = epoch != self.epoch
        self._place(epoch, position)
        if is_another_epoch:
            self._bookmark.pin(False)
        self._was_loaded, self._counter_lags = True, False

    def __iter__(self) -> Iterator[Clip]:
        notice_loop()
        if self._ranks.current().world_size > 1 and ranks_that_share() > 1:
            raise UsageError(
                "Accelerate would share this rank's share out again, and so leave clips out; make the Stream with"
                " rank=0 and world_size=1"
            )
        start = self._bookmark.begin_pass()
        self._reached[self.epoch] = start
        if start.finished:
            return iter(())
        worker, workers = current_worker() or (0, 1)
        # A new loader asks its first worker first, so that one takes the lane whose turn it was.
        return self._read_lane((worker + start.next_lane) % workers, start, self.epoch)

    def __getstate__(self) -> dict[str, Any]:
        notice_loop()
        return vars(self)

    def __repr__(self) -> str:
        return f"<framemill.Stream of {len(self)} items in {self._items.index.folder.name}>"

    def _read_lane(self, lane: int, start: Position, epoch: int) -> Iterator[Clip]:
        share = self._share()
        places = lanes(share, len(start.taken), self._batch_size)[lane]
        item_at = self._order(share, epoch)
        draws = random.Random(f"{self._seed} {epoch} {places.start}")
        order = buffered(len(places), self._buffer_size if self._shuffle else 1, draws)
        done = bytearray(len(places))
        for number in islice(order, start.taken[lane]):
            done[number] = True

        reader, taken = Reader(self._items, self._window, self._transform), list(start.taken)

        def read(item: int) -> list[StoredView]:
            return reader.read(item, random.Random(f"{self._seed} {epoch} {item}").random() if self._window else 0)

        arriving = ((number, read(item_at(place))) for number, place in enumerate(places) if not done[number])
        held: dict[int, list[StoredView]] = {}
        for number in order:
            while number not in held:
                held.update([next(arriving)])
            clip = reader.decode(item_at(places[number]), held.pop(number))
            taken[lane] += 1
            self._reached[epoch] = Position(tuple(taken), start.next_lane, sum(taken) == len(share))
            self._bookmark.advance(lane, taken[lane])
            yield clip

    def _order(self, share: range, epoch: int) -> Callable[[int], int]:
        """Returns the item for each place of this rank's share."""
        draws = random.Random(f"{self._seed} {epoch}") if self._shuffle else None
        if draws and epoch and share and self._ranks.current().world_size > 1 and not self._bookmark.agreed:
            # A rank that has peeked at its stream is a pass ahead, so counted epochs must not move the shares.
            return Line(self._items.starts, random.Random(f"{self._seed} 0")).stirred(share, draws)
        return Line(self._items.starts, draws).__getitem__

    def _reached_by(self, loader: Any, steps: int | None) -> Position:
        if loader is None or (steps is not None and steps < 0):
            raise UsageError("steps is a number of batches, and goes with the loader that gave them")
        loop = latest_loop(self)
        taken = 0 if self._bookmark.is_unread else loop.batches(loader) if loop else None
        if taken is None and steps is None:
            raise UsageError("this loader does not tell how many batches it gave; pass them as steps")
        steps = min(count for count in (taken, steps) if count is not None)
        if not getattr(loader, "in_order", True):
            raise UsageError("with in_order=False, nobody knows which clips were taken; leave it at True")
        sizes = [len(lane) for lane in lanes(self._share(), loader.num_workers or 1, self._batch_size)]
        start = self._bookmark.start_of_pass()
        batch_size = (loader.batch_size or 1) * getattr(loader.dataset, "num_processes", 1)
        position = start.after(steps, batch_size, loader.drop_last, sizes)
        if position is None or not self._bookmark.has_given(position):
            raise UsageError(
                f"this loop has not given {steps} batches; count steps from its own start, also in a resumed epoch"
            )
        return position

    def _start_at(self, epoch: int) -> None:
        if self._bookmark.is_unread and self.epoch < epoch and not self._bookmark.start_of_pass().is_midway:
            self._place(epoch, Position())

    def _place(self, epoch: int, position: Position) -> None:
        self._bookmark.place(epoch, position)
        self._reached.clear()

    def _share(self) -> range:
        return self._ranks.current().share(len(self._items))

    def _fitting_items(self) -> int:
        views = sum(shard.views for shard in self._items.index.shards)
        size = sum(shard.size for shard in self._items.index.shards)
        return min(_MAX_BUFFER_SIZE, max(2, _BUFFER_BYTES * views // max(1, size * self._items.most_entries())))

    def _settings(self) -> dict[str, Any]:
        """Returns all else that the order depends on."""
        return {
            "per": self._items.per,
            "list_of_shards": self._shards_digest,
            "shuffle": self._shuffle,
            "seed": self._seed,
            "world_size": self._ranks.current().world_size,
            "batch_size": self._batch_size,
            "buffer_size": self._buffer_size,
        }
