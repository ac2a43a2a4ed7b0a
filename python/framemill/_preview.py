"""A dataset as a notebook shows it: a short summary, and a few frames of a few clips."""

import base64
import io
from html import escape
from typing import Any

import numpy as np
from PIL import Image

from ._clip import Clip, as_thwc, setting_words
from ._errors import DatasetError, UsageError
from ._items import Items
from ._reader import Reader
from ._window import Window

_CLIPS, _FRAMES = 4, 5
_FRAME_BOX = (160, 90)
_MOST_LETTERS = 200


class _Throughout(Window):
    """Frames from all over a clip, so that a long one need not be held whole."""

    def slots(self, length: int, place: float) -> range:
        return range(0, length, max(1, (length - 1) // (self.frames - 1)))[: self.frames]


def page(items: Items) -> str:
    reader, shown = Reader(items, _Throughout(_FRAMES, 1), None), min(_CLIPS, len(items))
    tensor = setting_words(items.index.descriptor, "tensor")
    rows = [_row(escape(name), _text(value)) for name, value in _summary(items).items() if value]
    for number in (len(items) * at // shown for at in range(shown)):
        try:
            item = reader.decode(number, reader.read(number, 0))
        except (DatasetError, UsageError) as error:
            rows.append(_row(str(number), escape(str(error))))
            continue
        clips = item["videos"] if items.per == "row" else [item]
        strips = [_strip(clip, tensor) for clip in clips[:_CLIPS]]
        words = [_text(item[key]) for key in ("id", "label", "caption") if item[key]]
        rows.append(_row(str(number), "<br>".join([*strips, " · ".join(words)])))
    count = "1 item" if len(items) == 1 else f"{len(items):,} items"
    title = f"<b>framemill.Dataset</b> of {count} in {escape(items.index.folder.name)}"
    # A notebook would take text between dollar signs for a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{title}</p><table>{"".join(rows)}</table></div>'


def _summary(items: Items) -> dict[str, str]:
    descriptor, shards = items.index.descriptor, items.index.shards
    settings = descriptor["settings"]
    return {
        "videos": _counted(descriptor["counts"]["statuses"]) if descriptor["complete"] else "unfinished",
        "stored": f"{sum(shard.size for shard in shards) / 2**20:,.1f} MiB as {settings['encoding']}",
        **{name: settings.get(name, "") for name in ("recipe", "sampler", "resize", "audio")},
        "left out": _counted(items.left_out),
    }


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())


def _text(value: str) -> str:
    return escape(value if len(value) <= _MOST_LETTERS else value[:_MOST_LETTERS] + "…")


def _row(heading: str, content: str) -> str:
    return f'<tr><th>{heading}</th><td style="text-align: left">{content}</td></tr>'


def _strip(clip: Clip, tensor: dict[str, str]) -> str:
    return " ".join(_picture(_as_bytes(frame, tensor)) for frame in as_thwc(clip["pixels"], clip["layout"]))


def _as_bytes(frame: Any, tensor: dict[str, str]) -> Any:
    """Undoes the normalisation that `--tensor` asked for."""
    if tensor.get("mean"):
        mean, std = (np.array(tensor[key].split(","), np.float32) for key in ("mean", "std"))
        frame = (frame * std + mean) * 255
    return frame.round().clip(0, 255).astype(np.uint8)


def _picture(frame: Any) -> str:
    image, file = Image.fromarray(frame), io.BytesIO()
    image.thumbnail(_FRAME_BOX)
    image.save(file, "jpeg", quality=85, subsampling="4:4:4")
    content = base64.b64encode(file.getvalue()).decode()
    return f'<img style="display: inline" alt="" src="data:image/jpeg;base64,{content}">'
