"""What the commands return. Each mirrors a record of the engine's."""

from dataclasses import dataclass, field, fields, is_dataclass
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

_T = TypeVar("_T")


@dataclass(frozen=True)
class SoundTrack:
    """A number that the file does not state is 0. `chosen` marks the track that `audio` takes."""

    codec: str
    rate: int
    channels: int
    seconds: float
    language: str
    chosen: bool


@dataclass(frozen=True)
class ClipAudio:
    start: float
    seconds: float
    channels: int
    samples: int


@dataclass(frozen=True)
class ProbedClip:
    """A clip that a job would take. `dropped_by` is the first rule of `keep` that it fails."""

    index: int
    dtype: str
    layout: str
    shape: list[int]
    views: int
    parts: int
    frame_indices: list[int]
    timestamps: list[float] = field(repr=False)
    audio: ClipAudio | None
    measures: dict[str, float]
    dropped_by: str | None


@dataclass(frozen=True)
class Probe:
    """A video's true length and upright size. It has `clips` if a flag such as `recipe` chooses some."""

    id: str
    frames: int
    keyframes: int
    duration: float
    height: int
    width: int
    measured_rate: float
    declared_rate: float
    sound: list[SoundTrack]
    decoder: str
    warnings: list[str]
    clips: list[ProbedClip]


@dataclass(frozen=True)
class Failures:
    videos: int
    example: str


@dataclass(frozen=True)
class Counts:
    """`statuses` and `reasons` count videos, and `dropped` counts clips by the first rule that they failed."""

    videos: int
    clips: int
    rows: int
    shards: int
    bytes: int
    statuses: dict[str, int]
    reasons: dict[str, Failures]
    dropped: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Spread:
    min: float
    median: float
    max: float


@dataclass(frozen=True)
class Coverage:
    """How many clips have a value in an added column, and for how many that failed."""

    values: int
    failed: int


@dataclass(frozen=True)
class Inspection:
    """A dataset in figures. `counts` is None while it is unfinished. What follows it is of `sampled_rows` rows."""

    settings: dict[str, str]
    counts: Counts | None
    sampled_rows: int
    shapes: dict[str, int]
    video_seconds: Spread | None
    measures: dict[str, Spread]
    columns: dict[str, Coverage]


@dataclass(frozen=True)
class Verification:
    """Is true if the dataset is sound. `problems` has the first hundred."""

    problem_count: int
    problems: list[str]

    def __bool__(self) -> bool:
        return self.problem_count == 0


@dataclass(frozen=True)
class Export:
    """How many clips or conversations a folder has, which of your changes it kept, and what the command prints."""

    folder: str
    exported: int
    edited_captions: int
    changed_videos: int
    deleted_clips: int
    removed_files: int
    summary: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class VideoScores:
    """Has `probabilities` if the model gave logits, and else `frame_scores`. The rest needs a dataset with labels."""

    video_id: str
    probabilities: list[float] | None = None
    frame_scores: list[float] | None = None
    label: str | None = None
    label_index: int | None = None
    prediction: int | None = None
    predicted_label: str | None = None


@dataclass(frozen=True)
class Accuracy:
    """The shares, from 0 to 1, of the labelled videos whose label is the best class, and among the best five."""

    videos: int
    top1: float
    top5: float


@dataclass(frozen=True)
class Scores:
    videos: list[VideoScores] = field(repr=False)
    accuracy: Accuracy | None
    unscored_videos: int


def parse(kind: type[_T], value: object) -> _T:
    """Gives parsed JSON its type. Keys that the type lacks are passed over."""
    return cast(_T, _parse(kind, value))


def _parse(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{part.name: _parse(part.type, value[part.name]) for part in fields(kind) if part.name in value})
    if get_origin(kind) is UnionType:
        return _parse(get_args(kind)[0], value)
    if get_origin(kind) is dict:
        return {key: _parse(get_args(kind)[1], item) for key, item in value.items()}
    if get_origin(kind) is list:
        (inner,) = get_args(kind)
        return list(map(float, value)) if inner is float else [_parse(inner, item) for item in value]
    return float(value) if kind is float else value  # JSON has NaN and infinity only as text.
