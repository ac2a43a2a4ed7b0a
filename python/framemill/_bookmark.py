"""What a stream tells its loader's workers: the epoch, and where in it to start."""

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
        ("epoch", np.int64),
        ("lanes", np.int64),
        ("next_lane", np.int64),
        ("taken", np.int64, _MAX_WORKERS),
        ("passes", np.int64, _MAX_WORKERS),
        ("read_by_workers", np.int64),
    ]
)


class Bookmark:
    """Lies in shared memory, since workers have copies of the stream, and persistent ones never get another.

    A position holds for one pass. Each worker counts its own passes, so none has to wait for another.
    """

    def __init__(self) -> None:
        self._adopt(np.zeros(_FIELDS.itemsize, np.uint8))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if not isinstance(self._memory, np.ndarray) and not self._memory.is_shared():
            self._adopt(self._memory.numpy())  # A plain pickle, and so a stream of its own.

    def _adopt(self, content: NDArray[np.uint8]) -> None:
        torch = sys.modules.get("torch")
        self._memory: Any = torch.tensor(content, device="cpu").share_memory_() if torch else content.copy()
        self._owner = os.getpid()

    @property
    def _fields(self) -> Any:
        if self._owner != os.getpid() and current_worker() is None:
            self._adopt(np.asarray(self._memory))  # Another rank, which was started with this stream.
        return np.asarray(self._memory).view(_FIELDS)[0]

    @property
    def epoch(self) -> int:
        return int(self._fields["epoch"])

    @property
    def read_by_workers(self) -> bool:
        return bool(self._fields["read_by_workers"])

    @property
    def has_begun(self) -> bool:
        return bool(self._fields["passes"].any())

    def place(self, epoch: int, position: Position) -> None:
        """Sets where the next pass starts. A worker sets only its own part, as StatefulDataLoader has each do."""
        fields, worker = self._fields, current_worker()
        own = slice(worker[0], worker[0] + 1) if worker else slice(None)
        fields["epoch"], fields["lanes"], fields["next_lane"] = epoch, len(position.taken), position.next_lane
        fields["taken"][own] = np.pad(position.taken, (0, _MAX_WORKERS - len(position.taken)))[own]
        fields["passes"][own] = fields["read_by_workers"] = 0

    def begin_pass(self) -> Position:
        fields, worker = self._fields, current_worker()
        number, workers = worker or (0, 1)
        if workers > _MAX_WORKERS:
            raise UsageError(f"a Stream serves at most {_MAX_WORKERS} workers; lower num_workers")
        start = self._position() if fields["passes"][number] == 0 else Position()
        if any(start.taken) and len(start.taken) != workers:
            raise UsageError(
                f"the state was saved with num_workers={len(start.taken)}, and the order depends on that; resume with"
                " as many, or go on to the next epoch with set_epoch"
            )
        fields["passes"][number] += 1
        fields["read_by_workers"] = worker is not None
        return start if any(start.taken) else Position((0,) * workers)

    def start_of_pass(self) -> Position:
        """Returns where the latest pass began, or else where the first will."""
        return self._position() if self._fields["passes"].max() <= 1 else Position()

    def _position(self) -> Position:
        fields = self._fields
        return Position(tuple(fields["taken"][: fields["lanes"]].tolist()), int(fields["next_lane"]))


def current_worker() -> tuple[int, int] | None:
    """Returns this loader worker's number and how many there are, if this process is one."""
    torch = sys.modules.get("torch")
    worker = torch.utils.data.get_worker_info() if torch else None
    return (worker.id, worker.num_workers) if worker else None
