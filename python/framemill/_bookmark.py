"""What a stream and its loader's workers tell each other: the epoch, where in it to start, and how far they are."""

import os
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import UsageError
from ._order import Position

_MAX_WORKERS = 1024
_FIELDS = np.dtype(
    [
        # What was last placed.
        ("placings", np.int64),
        ("epoch", np.int64),
        ("pinned", np.int64),
        ("agreed", np.int64),
        ("lanes", np.int64),
        ("next_lane", np.int64),
        ("finished", np.int64),
        ("taken", np.int64, _MAX_WORKERS),
        ("loop_before", np.int64),
        # What has happened since.
        ("passes", np.int64, _MAX_WORKERS),
        ("given", np.int64, _MAX_WORKERS),
        ("read_by_workers", np.int64),
        ("latest_loop", np.int64),
    ]
)


class Bookmark:
    """Lies in shared memory, since workers have copies of the stream, and persistent ones never get another.

    A position holds for one pass. Each worker counts its own passes, so none has to wait for another.
    """

    def __init__(self) -> None:
        self._adopt(np.zeros(_FIELDS.itemsize, np.uint8))
        self._placings = 0  # In a worker, those before it was started.
        self._loop = 0  # In a worker, which loop over its loader it is serving, from 1.

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if not isinstance(self._memory, np.ndarray) and not self._memory.is_shared():
            self._adopt(self._memory.numpy())  # A plain pickle, and so a stream of its own.

    @property
    def epoch(self) -> int:
        """That of the latest pass. Unless it is pinned, each pass is the next epoch."""
        fields, worker = self._fields(), current_worker()
        passes = fields["passes"][worker[0]] if worker else fields["passes"].max()
        return int(fields["epoch"] + (0 if fields["pinned"] else max(0, passes - 1)))

    @property
    def agreed(self) -> bool:
        """Whether the epoch was chosen by the caller, and so is the same on all ranks."""
        return bool(self._fields()["agreed"])

    @agreed.setter
    def agreed(self, agreed: bool) -> None:
        self._fields()["agreed"] = agreed

    @property
    def is_unread(self) -> bool:
        return not self._fields()["passes"].any()

    def pin(self, pinned: bool) -> None:
        """Says whether further passes repeat the epoch of the latest."""
        if pinned and self.epoch != self._fields()["epoch"]:
            self.place(self.epoch, Position())
        self._fields()["pinned"] = pinned

    @property
    def read_by_workers(self) -> bool:
        return bool(self._fields()["read_by_workers"])

    def place(self, epoch: int, position: Position) -> None:
        """Sets where the next pass starts. A worker sets only its own part, as StatefulDataLoader has each do."""
        fields, worker = self._fields(), current_worker()
        own = slice(worker[0], worker[0] + 1) if worker else slice(None)
        taken = np.pad(position.taken, (0, _MAX_WORKERS - len(position.taken)))
        fields["epoch"], fields["lanes"] = epoch, len(position.taken)
        fields["next_lane"], fields["finished"] = position.next_lane, position.finished
        fields["taken"][own] = fields["given"][own] = taken[own]
        fields["passes"][own] = fields["read_by_workers"] = 0
        if worker and worker[0] == 0:
            fields["passes"][worker[1] :] = 0
        if not worker:
            fields["loop_before"] = max(1, fields["latest_loop"])
            fields["placings"] = self._placings = self._placings + 1

    def begin_pass(self) -> Position:
        """Returns where this process's pass starts."""
        fields, worker = self._fields(), current_worker()
        number, workers = worker or (0, 1)
        if workers > _MAX_WORKERS:
            raise UsageError(f"a Stream serves at most {_MAX_WORKERS} workers; lower num_workers")
        if worker:
            fields["latest_loop"] = self._loop = self._loop + 1
            if self._placings != fields["placings"] and self._loop <= fields["loop_before"]:
                return Position((0,) * workers)  # Late for a loop that was left: the position is for the next.

        start = self._position() if fields["passes"][number] == 0 else Position()
        if start.is_midway and len(start.taken) != workers:
            saved = len(start.taken) if len(start.taken) > 1 else "0 or 1"
            raise UsageError(
                f"the state was saved with num_workers={saved}, and the order depends on that; resume with as many,"
                " or go on to the next epoch with set_epoch"
            )
        fields["passes"][number] += 1
        if number == 0:
            fields["passes"][workers:] += 1  # A later loader may have more workers.
        fields["read_by_workers"] = worker is not None
        return start if start.is_midway or start.finished else Position((0,) * workers)

    def start_of_pass(self) -> Position:
        """Returns where the latest pass began, or else where the first will."""
        is_used_up = self._fields()["passes"].max() > 1
        return Position() if is_used_up else self._position()

    def advance(self, lane: int, given: int) -> None:
        self._fields()["given"][lane] = given

    def has_given(self, position: Position) -> bool:
        """Returns whether every lane has been read at least that far."""
        return bool(np.all(self._fields()["given"][: len(position.taken)] >= position.taken))

    def _position(self) -> Position:
        fields = self._fields()
        taken = tuple(fields["taken"][: fields["lanes"]].tolist())
        return Position(taken, int(fields["next_lane"]), bool(fields["finished"]))

    def _fields(self) -> Any:
        """Returns the shared record. Another rank, which was started with this stream, first takes a copy."""
        if self._owner != os.getpid() and current_worker() is None:
            self._adopt(np.asarray(self._memory))
        return np.asarray(self._memory).view(_FIELDS)[0]

    def _adopt(self, content: NDArray[np.uint8]) -> None:
        torch = sys.modules.get("torch")
        self._memory: Any = torch.tensor(content, device="cpu").share_memory_() if torch else content.copy()
        self._owner = os.getpid()


def current_worker() -> tuple[int, int] | None:
    """Returns this loader worker's number and how many there are, if this process is one."""
    torch = sys.modules.get("torch")
    worker = torch.utils.data.get_worker_info() if torch else None
    return (worker.id, worker.num_workers) if worker else None
