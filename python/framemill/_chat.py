"""A manifest row's conversation, as a chat template takes it. `framemill export` reads rows by the same rules."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ._annotations import plain_name
from ._errors import UsageError

Message = dict[str, Any]

_ROLES = {"human": "user", "gpt": "assistant"}
_PAIRS = {"question": "answer", "query": "response", "instruction": "output"}
_VIDEO = "<video>"


def messages_of(item: Mapping[str, Any], videos: int) -> list[Message]:
    """Returns the turns, with a part of the type "video" for each of so many videos."""
    cells = {plain_name(name): cell for name, cell in _row_of(item).items() if cell not in (None, "", [])}
    if other := next((name for name in ("image", "images", "audio", "audios") if name in cells), None):
        raise UsageError(f"the row of {item['id']} has {other}, which no item holds; pass them and text= yourself")
    turns = _turns(cells)
    if not any(turn["role"] == "user" for turn in turns):
        raise UsageError(
            f"the row of {item['id']} has no messages, conversations, or question and answer; add them with transform="
        )

    def lacking() -> int:
        return videos - sum(int(turn["content"].count(_VIDEO)) for turn in turns)

    # LLaVA's sets mark a video as an image, and others not at all.
    for turn in turns:
        turn["content"] = turn["content"].replace("<image>", _VIDEO, max(0, lacking()))
    if lacking() < 0:
        raise UsageError(f"the row of {item['id']} has more {_VIDEO} tags than its {videos} videos; use per='row'")
    first = next(turn for turn in turns if turn["role"] == "user")
    first["content"] = _VIDEO * lacking() + first["content"]
    return [turn | {"content": _parts(turn["content"])} for turn in turns]


def _row_of(item: Mapping[str, Any]) -> Mapping[str, Any]:
    rows = [item["annotation"]] if "annotation" in item else item["annotations"]
    if len(rows) > 1:
        raise UsageError(f"{item['id']} has {len(rows)} manifest rows; open the dataset with per='row'")
    return next(iter(rows), None) or {}


def _turns(cells: dict[str, Any]) -> list[Message]:
    spelled: Any = next((cells[name] for name in ("messages", "conversations", "conversation") if name in cells), [])
    turns = [_turn(turn) for turn in (json.loads(spelled) if isinstance(spelled, str) else spelled)]
    for question, answer in _PAIRS.items():
        if not turns and question in cells and answer in cells:
            asked = "\n".join(str(cells[name]) for name in (question, "input") if name in cells)
            for pair in [*cells.get("history", []), (asked, str(cells[answer]))]:
                turns += [{"role": "user", "content": pair[0]}, {"role": "assistant", "content": pair[1]}]
    if "system" in cells and all(turn["role"] != "system" for turn in turns):
        turns.insert(0, {"role": "system", "content": cells["system"]})
    return turns


def _turn(spelled: Mapping[str, Any]) -> Message:
    role, content = spelled.get("role") or spelled["from"], spelled.get("content") or spelled.get("value") or ""
    if isinstance(content, list):
        content = "".join(part.get("text") or f"<{part['type'].removesuffix('_url')}>" for part in content)
    others = {key: value for key, value in spelled.items() if key not in ("from", "value")}
    return others | {"role": _ROLES.get(role, role), "content": str(content)}


def _parts(text: str) -> list[dict[str, str]]:
    pieces = filter(None, re.split(f"({_VIDEO})", text))
    return [{"type": "video"} if piece == _VIDEO else {"type": "text", "text": piece} for piece in pieces]
