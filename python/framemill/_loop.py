"""How many batches a training loop has really taken from its DataLoader.

Workers read ahead, and so does Accelerate, so a stream cannot tell by itself. The loader's iterator counts them, but
PyTorch hands it to no dataset. It is on the stack, though, whenever a stream is entered, forked or pickled for it.
"""

import inspect
import os
import sys
import weakref
from collections.abc import Iterator
from typing import Any

_LIBRARIES = ("torch.utils.data", "torchdata.", "accelerate.data_loader", "lightning.", "pytorch_lightning.")


class Counted:
    """A dataset whose loops are to be remembered."""

    def _start_at(self, epoch: int) -> None:
        """Takes the epoch in which a trainer starts a loop."""


class Loop:
    """One pass over a loader. It outlives the iterator, since a state is often saved after a `break`."""

    def __init__(self, iterator: Any, accelerated: bool) -> None:
        self._fields = vars(iterator)
        # torchdata's loader asks for the state by itself, at the right moment.
        self.reads_ahead = accelerated and not hasattr(iterator, "state_dict")
        weakref.finalize(iterator, self._let_go)

    def _let_go(self) -> None:
        self._fields = {"_num_yielded": self._fields.get("_num_yielded")}

    def batches(self, loader: Any) -> int | None:
        fetched: int | None = self._fields.get("_num_yielded")
        holds_one = not getattr(loader, "end_of_dataloader", True)  # Accelerate's, to know which batch is the last.
        return fetched - 1 if fetched and holds_one else fetched


_latest: "weakref.WeakKeyDictionary[Counted, Loop]" = weakref.WeakKeyDictionary()


def latest_loop(stream: Counted) -> Loop | None:
    return _latest.get(stream)


def notice_loop() -> None:
    """Remembers the iterator that is being made further up the stack, if one is."""
    module = sys.modules.get("torch.utils.data.dataloader")
    callers = list(_callers()) if module else []
    for caller in callers:
        if issubclass(type(caller), getattr(module, "_BaseDataLoaderIter", ())):
            dataset = getattr(caller, "_dataset", None)
            dataset = getattr(dataset, "dataset", None) if _is_of_accelerate(dataset) else dataset
            if isinstance(dataset, Counted):
                _latest[dataset] = Loop(caller, any(map(_is_of_accelerate, callers)))
                # Lightning tells no dataset its epoch, and loads no loader's state from the end of one.
                for fitting in (caller for caller in callers if type(caller).__module__.endswith(".loops.fit_loop")):
                    ended = fitting.epoch_loop.batch_progress.is_last_batch
                    dataset._start_at(
                        fitting.epoch_progress.current.started if ended else fitting.trainer.current_epoch
                    )
            return


def ranks_that_share() -> int:
    """Returns how many ranks Accelerate deals the items out to that are being read further up the stack."""
    return max((vars(caller).get("num_processes", 1) for caller in _callers() if _is_of_accelerate(caller)), default=1)


def is_called_by_accelerate() -> bool:
    return any(map(_is_of_accelerate, _callers()))


def _is_of_accelerate(caller: Any) -> bool:
    return type(caller).__module__ == "accelerate.data_loader"


def _callers() -> Iterator[Any]:
    frame = inspect.currentframe()
    while frame:
        if frame.f_globals.get("__name__", "").startswith(_LIBRARIES):
            yield frame.f_locals.get("self")
        frame = frame.f_back


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=notice_loop)
