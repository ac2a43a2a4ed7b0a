"""The framemill commands, as functions.

Each takes its command's flags in snake case, such as `max_record_mib=16`. None leaves a flag out, and a list is
joined with commas. Progress and warnings go to standard error. Wrong usage raises `UsageError`, and a failure
`JobError`.
"""

import json
import os
import reprlib
import warnings
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, ParamSpec, TypeVar, cast, overload

import numpy as np

from ._dataset import Dataset
from ._errors import DatasetError, UsageError
from ._flags import Location, is_on, operand, spell
from ._process import ask, execute
from ._results import Export, Inspection, Probe, Scores, Verification
from ._target import Target

_P = ParamSpec("_P")
_T = TypeVar("_T")


def _with_help(command: Callable[_P, _T]) -> Callable[_P, _T]:
    """As on the command line, `help=True` needs no other argument, and only shows the flags."""

    @wraps(command)
    def call(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        if kwargs.pop("help", False):
            execute(command.__name__, ["--help"], {})
            return cast(_T, None)
        return command(*args, **kwargs)

    return call


@overload
def run(*, help: Literal[True]) -> None: ...
@overload
def run(  # type: ignore[overload-overlap]
    input: Location, output: Location | None = None, *, dry_run: Literal[True], **flags: object
) -> None: ...
@overload
def run(  # type: ignore[overload-overlap]
    input: Location, output: Location, *, format: Literal["tfrecord", "webdataset"], **flags: object
) -> None: ...
@overload
def run(input: Location, output: Location, **flags: object) -> Dataset: ...
@_with_help
def run(input: Location | None = None, output: Location | None = None, **flags: Any) -> Dataset | None:
    """Makes a dataset, or adds what it lacks, and shows the progress on standard error.

    Args:
        input: A video, folder, glob or manifest.
        output: The dataset's folder.
        flags: Those of `framemill run` in snake case, such as `max_record_mib=16`. `help=True` lists them.

    Returns:
        The dataset; None after a dry run, and for a format that `Dataset` does not read.

    Raises:
        UsageError: A flag or the input is wrong, or there is no engine.
        JobError: The job failed, too many videos did, or some are stale.
    """
    if not isinstance(input, str | os.PathLike):
        raise UsageError("input is one video, folder, glob or manifest; write a list of videos to a .txt file")
    words = spell({"input": input, "output": output} | flags)
    execute("run", [], words)
    if output is None or is_on(words, "dryRun") or (words.get("format") or "parquet").lower() != "parquet":
        return None
    return Target(words["output"], words, {}).open()


@overload
def annotate(  # type: ignore[overload-overlap]
    dataset: Dataset | Location, *, dry_run: Literal[True], **flags: object
) -> None: ...
@overload
def annotate(dataset: Dataset | Location, **flags: object) -> Dataset: ...
@_with_help
def annotate(dataset: Dataset | Location, **flags: Any) -> Dataset | None:
    """Adds measures, captions, marks of copies or your own edits to a dataset's stored clips.

    Args:
        dataset: Its folder, or a `Dataset`, whose `keep` then chooses the clips.
        flags: Such as `measure="motion"`, `duplicates=True`, `against=other` or `from_="ratings.csv"`.

    Returns:
        The dataset with its new columns, opened as the given one was. None after a dry run, and for a format that
        `Dataset` does not read.
    """
    if isinstance(flags.get("against"), Dataset):
        other = Target.of(flags["against"], {})
        if other.options["keep"]:
            raise UsageError("against takes all clips of a dataset; pass its folder, or a Dataset without keep")
        flags = other.flags | flags | {"against": other.location}
    target = Target.of(dataset, flags)
    # An import names its own clips.
    execute("annotate", [target.location], target.flags if "from" in target.flags else target.flags_with_rules())
    return None if is_on(target.flags, "dryRun") or target.stored_format() != "parquet" else target.open()


@_with_help
def export(dataset: Dataset | Location, folder: Location, **flags: object) -> Export:
    """Writes each clip as an MP4 with its caption, or conversations with their frames.

    Args:
        dataset: Its folder, or a `Dataset`, whose `keep` then chooses the clips.
        folder: Where the files go.
        flags: Such as `keep="motion>=1"` or `for_="musubi-tuner"`.
    """
    target = Target.of(dataset, flags)
    return ask(Export, "export", [target.location, operand(folder)], target.flags_with_rules())


@_with_help
def verify(dataset: Dataset | Location, *, check: bool = True, **flags: object) -> Verification:
    """Checks a dataset's checksums, rows, added columns, ledger and counts.

    Raises:
        DatasetError: It has problems, unless `check` is false.
    """
    target = Target.of(dataset, flags)
    result = ask(Verification, "verify", [target.location], target.flags, also_on_failure=True)
    if check and not result:
        raise DatasetError(f"{result.problems[0]} (problem 1 of {result.problem_count}; check=False returns the list)")
    return result


@_with_help
def scores(dataset: Dataset | Location, scores: Location | Mapping[str, Any], **flags: object) -> Scores:
    """Turns a model's output for each row into results for each video.

    Args:
        dataset: Its folder, or a `Dataset`.
        scores: A CSV, JSONL or Parquet file; or else, by each row's `id`, its logits or its one score.
        flags: Such as `reduce="mean"`, or `output` to get the results as a file too.
    """
    target = Target.of(dataset, flags)
    if isinstance(scores, str | os.PathLike):
        return ask(Scores, "scores", [target.location], target.flags | spell({"scores": scores}))
    if not isinstance(scores, Mapping):
        raise UsageError("scores is a file, or a dict by each row's id, such as dict(zip(ids, logits))")
    with TemporaryDirectory(prefix="framemill") as folder:
        file = Path(folder, "scores.jsonl")
        with file.open("w") as lines:
            lines.writelines(_score_line(id, value) for id, value in scores.items())
        try:
            return ask(Scores, "scores", [target.location], target.flags | {"scores": str(file)})
        except UsageError as error:
            raise UsageError(
                str(error).replace(f"{file}, line", "scores, entry").replace(str(file), "scores")
            ) from None


@_with_help
def probe(video: Location, **flags: object) -> Probe:
    """Finds a video's true length, and what flags such as `recipe` would take of it."""
    return ask(Probe, "probe", [operand(video)], spell(flags))


@_with_help
def inspect(dataset: Dataset | Location, *, html: Location | None = None, **flags: object) -> Inspection:
    """Sums a dataset up, and writes a page of histograms, failures and clips to the file `html`."""
    target = Target.of(dataset, flags | {"html": None if html is None else operand(html)})
    result = ask(Inspection, "inspect", [target.location], target.flags)
    if result.counts is None:
        warnings.warn("the dataset is unfinished, so it has no counts; let its job end, or run it again", stacklevel=3)
    return result


def _score_line(id: str, value: Any) -> str:
    try:
        numbers = np.asarray(value.tolist() if hasattr(value, "tolist") else value, np.float64)
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if numbers.ndim > 1 or not numbers.size or not np.isfinite(numbers).all():
        raise UsageError(f"scores[{id!r}] must be one finite number or one row of them, not {reprlib.repr(value)}")
    return json.dumps({"id": id, "logits" if numbers.ndim else "score": numbers.tolist()}) + "\n"
