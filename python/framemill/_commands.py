"""The framemill commands, as functions.

Each takes its command's flags in snake case, such as `max_record_mib=16`. None leaves a flag out, and a list is
joined with commas. Progress and warnings go to standard error. Wrong usage raises `UsageError`, and a failure
`JobError`.
"""

import json
import os
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, ParamSpec, TypeVar, cast, overload
from urllib.parse import urlsplit

import numpy as np
from pyarrow import fs

from ._dataset import Dataset
from ._errors import DatasetError, UsageError
from ._flags import Flags, Location, is_on, operand, spell
from ._folder import Folder
from ._index import read_descriptor
from ._process import ask, execute
from ._results import Export, Inspection, Probe, Scores, Verification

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
    return _opened(words["output"], words)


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
        The whole dataset with its new columns; None after a dry run, and for a format that `Dataset` does not read.
    """
    if isinstance(flags.get("against"), Dataset):
        flags["against"] = _location(flags["against"])
    location, words = _location(dataset), _with_rules(dataset, flags)
    execute("annotate", [location], words)
    return None if is_on(words, "dryRun") else _opened(location, words)


@_with_help
def export(dataset: Dataset | Location, folder: Location, **flags: object) -> Export:
    """Writes each clip as an MP4 with its caption, or conversations with their frames.

    Args:
        dataset: Its folder, or a `Dataset`, whose `keep` then chooses the clips.
        folder: Where the files go.
        flags: Such as `keep="motion>=1"` or `for_="musubi-tuner"`.
    """
    return ask(Export, "export", [_location(dataset), operand(folder)], _with_rules(dataset, flags))


@_with_help
def verify(dataset: Dataset | Location, *, check: bool = True, **flags: object) -> Verification:
    """Checks a dataset's checksums, rows, added columns, ledger and counts.

    Raises:
        DatasetError: It has problems, unless `check` is false.
    """
    result = ask(Verification, "verify", [_location(dataset)], spell(flags))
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
    with TemporaryDirectory(prefix="framemill") as folder:
        if isinstance(scores, Mapping):
            file = Path(folder, "scores.jsonl")
            with file.open("w") as lines:
                lines.writelines(_score_line(id, value) for id, value in scores.items())
            scores = file
        return ask(Scores, "scores", [_location(dataset)], spell(flags) | {"scores": operand(scores)})


@_with_help
def probe(video: Location, **flags: object) -> Probe:
    """Finds a video's true length, and what flags such as `recipe` would take of it."""
    return ask(Probe, "probe", [operand(video)], spell(flags))


@_with_help
def inspect(dataset: Dataset | Location, **flags: object) -> Inspection:
    """Sums a dataset up. `html="report.html"` also writes a page of histograms, failures and clips."""
    return ask(Inspection, "inspect", [_location(dataset)], spell(flags))


def _score_line(id: str, value: Any) -> str:
    numbers = value.tolist() if hasattr(value, "tolist") else [*map(float, value)] if np.iterable(value) else value
    return json.dumps({"id": id, "logits" if isinstance(numbers, list) else "score": numbers}) + "\n"


def _location(dataset: Dataset | Location) -> str:
    if not isinstance(dataset, Dataset):
        return operand(dataset)
    if dataset._folder.location is None:
        raise UsageError(
            f"the engine cannot use the file system that {dataset._folder.name} was opened with; pass its URL in place"
            " of the Dataset, with s3_endpoint= if it needs one"
        )
    return dataset._folder.location


def _with_rules(dataset: Dataset | Location, flags: Mapping[str, object]) -> Flags:
    """A command must not take the clips that a `Dataset` leaves out."""
    words = spell(flags)
    if isinstance(dataset, Dataset) and dataset._keep:
        words["keep"] = f"{dataset._keep} {words.get('keep', '')}".strip()
    return words


def _opened(location: str, words: Flags) -> Dataset | None:
    filesystem = _same_server(location, words)
    if read_descriptor(Folder(location, filesystem))["settings"]["format"] != "parquet":
        return None
    return Dataset(location, filesystem=filesystem)


def _same_server(location: str, words: Flags) -> fs.FileSystem | None:
    """Follows `--s3Endpoint` and `--gcsEndpoint`. As for the job, none of Google's credentials go over plain HTTP."""
    if words.get("s3Endpoint") and location.startswith("s3://"):
        return fs.S3FileSystem(endpoint_override=words["s3Endpoint"])
    if not words.get("gcsEndpoint") or not location.startswith("gs://"):
        return None
    server = urlsplit(words["gcsEndpoint"])
    return fs.GcsFileSystem(anonymous=server.scheme == "http", scheme=server.scheme, endpoint_override=server.netloc)
