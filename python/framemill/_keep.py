"""Chooses clips by the rules of `keep`, without their frames."""

import operator
import re
from array import array
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ._columns import DELETED, Columns
from ._errors import UsageError
from ._shard import ShardFile

MISSING = "without a value for "

_RULE = re.compile(r"([\w-]+)\s*([<>]=?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)(?:\s*,\s*|\s+|$)")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Rule(NamedTuple):
    measure: str
    comparison: str
    bound: str


class Choice(NamedTuple):
    """The numbers that a shard's chosen items have in it, and how many clips were left out for each reason."""

    items: Sequence[int]
    left_out: Counter[str]


def parse(keep: str | None) -> list[Rule]:
    text = "" if keep is None else keep
    if not isinstance(text, str) or _RULE.sub("", text.strip()):
        raise UsageError(
            f"keep cannot be {keep!r}; a rule is a measure, one of < <= > >=, and a number with a decimal point, as in"
            " keep='motion>=0.5 borders<0.1'"
        )
    return [Rule(*rule) for rule in _RULE.findall(text)]


def choose(file: ShardFile, rules: list[Rule], columns: Columns) -> Choice:
    """Also leaves out the clips that a person has deleted."""
    numbers = {name for name, kind in columns.types.items() if kind == "number" and name != DELETED}
    needed = {DELETED, *(rule.measure for rule in rules if rule.measure in numbers)}
    added = {name: dict(zip(*columns.read(name, file.name).to_pydict().values(), strict=True)) for name in needed}
    items: list[int] = []
    left_out: Counter[str] = Counter()
    for view, stored, its_items in file.views():
        measures = stored | {name: added[name].get(view) for name in numbers & added.keys()}
        if unknown := [rule.measure for rule in rules if rule.measure not in measures]:
            known = ", ".join(sorted(numbers | stored.keys())) or "none"
            raise UsageError(
                f"keep: the dataset has no number {unknown[0]!r}, which annotate could add; it has {known}"
            )
        if reason := "marked as deleted" if added[DELETED].get(view) else _first_failure(rules, measures):
            left_out[reason] += 1
        else:
            items += its_items
    return Choice(array("i", items), left_out)


def _first_failure(rules: list[Rule], measures: dict[str, float | None]) -> str | None:
    for rule in rules:
        value = measures[rule.measure]
        if value is None:
            return MISSING + rule.measure
        if not _COMPARISONS[rule.comparison](value, float(rule.bound)):
            return "failing " + "".join(rule)
    return None
