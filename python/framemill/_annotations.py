"""A video's manifest rows, and the label and caption that each of them gives."""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from ._shard import Row

_USUAL_COLUMNS = {"label": ["label"], "caption": ["caption", "text", "prompt"]}
_HOLE = re.compile(r"\{([^{}:]+)(?::(\d*d|\.\df))?}")
_INTEGER = re.compile(r"(-?\d{1,18})(\.0*)?")


class Annotations:
    """Reads like a list of manifest rows, but parses only those that are looked at."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = list(texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, at: int | slice) -> Any:
        found = self._texts[at]
        return json.loads(found) if isinstance(found, str) else list(map(json.loads, found))

    def __iter__(self) -> Iterator[Any]:
        return map(json.loads, self._texts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Annotations) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def index(self, row: Any) -> int:
        return list(self).index(row)


def text_of(stored: Row, number: int, descriptor: dict[str, Any]) -> Row:
    """Returns the label and caption of one manifest row. The job has stored those of the first."""
    if number == 0:
        return {}
    first, own = (_cells(stored["annotations"][at]) for at in (0, number))
    label, caption = (_find(role, stored, first, own, descriptor) for role in _USUAL_COLUMNS)
    return {"label": label, "label_index": _number(label, descriptor["label_map"]), "caption": caption}


def _find(role: str, stored: Row, first: Row, own: Row, descriptor: dict[str, Any]) -> str | None:
    """Takes the mapping that gives the first row its stored text, since runs may have had several."""
    given = [columns[role] for columns in descriptor.get("text_columns", []) if role in columns]
    for template in [*given, None]:
        if _value(role, template, first) == stored[role]:
            return _value(role, template, own)

    if (
        role == "label"
        and f"/{stored[role]}/" in stored["source"]
        and not any(text_of_cell(cell) == stored[role] for cell in first.values())
    ):
        return str(stored[role])  # Its class folder gave it.

    # Not every dataset records --columns.
    values = {_value(role, key, own) for key in first if _value(role, key, first) == stored[role]}
    if stored[role] is None or len(values) == 1:
        return stored[role] and values.pop()
    warnings.warn(
        f"the dataset does not record which column gave its {role}s, so a video's later rows get None; run the job"
        " again with its --columns and --retryFailed, which records that",
        stacklevel=1,
    )
    return None


def _cells(text: str) -> Row:
    # A decimal stays as it is spelled, as in the job.
    row = json.loads(text, parse_float=str, parse_constant=lambda name: None)
    return {plain_name(key): value for key, value in reversed(row.items())}


def plain_name(column: str) -> str:
    return re.sub("[ -]", "_", column.strip().lower())


def _value(role: str, template: str | None, cells: Row) -> str | None:
    if template is None:
        cell = next((cells[name] for name in _USUAL_COLUMNS[role] if name in cells), None)
    else:
        cell = cells[plain_name(template)] if plain_name(template) in cells else _fill(template, cells)
    text = text_of_cell(_first_of_list(cell) if role == "caption" else cell)
    return text and (text.strip() if role == "label" else text)


def _fill(template: str, cells: Row) -> Any:
    if (only := _HOLE.fullmatch(template)) and not only[2]:
        return cells.get(plain_name(only[1]))
    texts = {hole[0]: text_of_cell(cells.get(plain_name(hole[1]))) for hole in _HOLE.finditer(template)}
    return None if None in texts.values() else _HOLE.sub(lambda hole: _spell(str(texts[hole[0]]), hole[2]), template)


def _spell(text: str, spec: str | None) -> str:
    if spec is None:
        return text
    if spec.endswith("d"):
        return format(int(Decimal(text)), spec)
    return str(Decimal(text).quantize(Decimal(1).scaleb(-int(spec[1])), ROUND_HALF_UP))


def spelled_list(cell: Any) -> list[Any] | None:
    """Returns the list that a table's cell spells as text, in JSON or in Python."""
    if isinstance(cell, str) and cell.startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError):
                if isinstance(entries := parse(cell), list):
                    return entries
    return None


def _first_of_list(cell: Any) -> Any:
    if (texts := spelled_list(cell)) is not None and all(isinstance(text, str) for text in texts):
        return next(iter(texts), None)
    while isinstance(cell, list):
        cell = next(iter(cell), None)
    return cell


def text_of_cell(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell if cell and cell.strip() else None
    return json.dumps(cell, separators=(",", ":"), ensure_ascii=False)


def _number(label: str | None, classes: dict[str, int]) -> int | None:
    if label is None:
        return None
    composed, decomposed = unicodedata.normalize("NFC", label), unicodedata.normalize("NFD", label)
    spellings = [label, re.sub(r"[\[\]]", "", label), composed, decomposed]
    integer = _INTEGER.fullmatch(label)
    return next((classes[name] for name in spellings if name in classes), int(integer[1]) if integer else None)
