"""A manifest row's conversation, as a chat template takes it. `framemill export` reads rows by the same rules."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ._annotations import plain_name, spelled_list, text_of_cell
from ._errors import UsageError

Message = dict[str, Any]

_TURNS = ("messages", "conversations", "conversation")
_PAIRS = {"question": "answer", "query": "response", "instruction": "output"}
_ROLES = {"human": "user", "gpt": "assistant"}
_TAG = re.compile("<(video|image)>")


class Conversation(NamedTuple):
    """Its messages have a part for each video and image, and `images` has the paths or URLs of those."""

    messages: list[Message]
    images: list[str]


def conversation_of(item: Mapping[str, Any], videos: int) -> Conversation:
    cells = {plain_name(name): cell for name, cell in _row_of(item).items() if text_of_cell(cell)}
    images = [image for name in ("image", "images") for image in _entries(cells.get(name, []))]
    turns = _turns(cells, images)
    first = next((turn for turn in turns if turn["role"] == "user"), None)
    if first is None:
        raise UsageError(f"{name_of(item)} has no messages, conversations or question; add them with transform=")

    def lacking(tag: str, files: int) -> int:
        return files - sum(int(turn["content"].count(tag)) for turn in turns)

    # LLaVA's sets mark a video as an image, and others not at all.
    for turn in [] if images else turns:
        turn["content"] = turn["content"].replace("<image>", "<video>", max(0, lacking("<video>", videos)))
    for tag, files in {"<audio>": 0, "<image>": len(images), "<video>": videos}.items():
        if lacking(tag, files) < 0:
            raise UsageError(
                f"{name_of(item)} has more {tag} tags than the {files} files that its item has; "
                + ("take the others out" if "videos" in item else "open the dataset with per='row'")
            )
        first["content"] = tag * lacking(tag, files) + first["content"]
    paths = [image["path"] if isinstance(image, dict) else image for image in images]
    return Conversation(
        [turn | {"content": _parts(turn["content"])} for turn in turns],
        [path if re.match(r"\w+://|data:", path) else os.path.join(item.get("root") or "", path) for path in paths],
    )


def name_of(item: Mapping[str, Any]) -> str:
    """Many rows may share a video, so its id does not tell which is meant."""
    return f"the row {json.dumps(_row_of(item), ensure_ascii=False):.200} of {item['id']}"


def _row_of(item: Mapping[str, Any]) -> Mapping[str, Any]:
    rows = [item["annotation"]] if "annotation" in item else item["annotations"]
    if len(rows) > 1:
        raise UsageError(f"{item['id']} has {len(rows)} manifest rows; open the dataset with per='row'")
    return next(iter(rows), None) or {}


def _entries(cell: Any) -> list[Any]:
    if (entries := spelled_list(cell)) is not None:
        return entries
    return cell if isinstance(cell, list) else [cell]


def _turns(cells: dict[str, Any], images: list[Any]) -> list[Message]:
    spelled = _entries(next((cells[name] for name in _TURNS if name in cells), []))
    turns = [_turn(turn, images) for turn in spelled if isinstance(turn, dict)]
    for question, answer in _PAIRS.items():
        if not turns and question in cells:
            asked = "\n".join(str(text_of_cell(cells[name])) for name in (question, "input") if name in cells)
            for pair in [*_entries(cells.get("history", [])), (asked, text_of_cell(cells.get(answer)))]:
                # A test set has no answers.
                turns += [
                    {"role": role, "content": said} for role, said in zip(_ROLES.values(), pair, strict=False) if said
                ]
    if "system" in cells and all(turn["role"] != "system" for turn in turns):
        turns.insert(0, {"role": "system", "content": text_of_cell(cells["system"])})
    return turns


def _turn(spelled: Mapping[str, Any], images: list[Any]) -> Message:
    """LLaVA spells a turn with from and value."""
    role, content = (spelled.get(key) for key in (("role", "content") if spelled.get("role") else ("from", "value")))
    text = "".join(_text_of_part(part, images) for part in (content if isinstance(content, list) else [content]))
    others = {key: value for key, value in spelled.items() if key not in ("from", "value")}
    return others | {"role": _ROLES.get(str(role), role), "content": text}


def _text_of_part(part: Any, images: list[Any]) -> str:
    """A part that is a file becomes a tag."""
    if not isinstance(part, dict):
        return part if isinstance(part, str) else text_of_cell(part) or ""
    kind = str(part.get("type")).removesuffix("_url")
    if kind == "image":
        named = (part.get("image"), part.get("path"), part.get("url"), (part.get("image_url") or {}).get("url"))
        images += [file for file in named if isinstance(file, str) and file not in images][:1]
    return f"<{kind}>" if kind in ("video", "image", "audio") else part.get("text") or ""


def _parts(text: str) -> list[dict[str, str]]:
    pieces = enumerate(_TAG.split(text))  # Texts and tags take turns.
    return [{"type": piece} if at % 2 else {"type": "text", "text": piece} for at, piece in pieces if piece]
