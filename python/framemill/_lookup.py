"""One column of all items, read without their frames."""

from typing import Any

from ._annotations import Annotations, text_of
from ._clip import describe
from ._columns import AddedValues
from ._errors import UsageError
from ._index import Index
from ._shard import ShardFile

_BULKY = ("pixels", "images", "video", "tensors")
_OF_AN_ANNOTATION = ("label", "label_index", "caption")
_ABSENT = object()


def column(index: Index, name: str) -> list[Any]:
    """Returns each entry's value for a key of its item, or else for a measure, or else for its manifest's column."""
    if name in ("pixels", "tensors"):
        raise UsageError(f"column reads no {name}; take those from the items")
    values = index.gather(lambda file: _of_shard(file, index, name))
    if values and all(value is _ABSENT for value in values):
        raise UsageError(f"{index.folder.name} has no column, measure or manifest column {name!r}")
    return [None if value is _ABSENT else value for value in values]


def _of_shard(file: ShardFile, index: Index, name: str) -> list[Any]:
    is_stored = file.has(name) and name not in _BULKY
    varies = index.per == "annotation" and name in _OF_AN_ANNOTATION
    is_added = name in (*index.columns.types, "caption", "measures")
    wanted = {"id", name} if is_stored else {"id", "measures", "annotations"}
    added, values = AddedValues(index.columns), []
    for parts, items in file.light_views(wanted | ({"source", "annotations", *_OF_AN_ANNOTATION} if varies else set())):
        view, own_caption = describe(parts), dict[str, Any]()
        if is_added:
            view, own_caption = added.add_to(view | {"tensors": []}, file.name)
        rows = Annotations(view.get("annotations", []))
        for number in range(len(items)):
            item = view | (text_of(view, number, index.descriptor) if varies else {}) | own_caption
            values.append(_value(name, item, rows, number))
    return values


def _value(name: str, item: dict[str, Any], rows: Annotations, number: int) -> Any:
    if name == "annotations":
        return list(rows)
    if name in item:
        return item[name]
    if name in item.get("measures", {}):
        return item["measures"][name]
    row = rows[number] if rows else None
    return row if name == "annotation" else (row or {}).get(name, _ABSENT)
