"""Python's arguments, as the words of a command line."""

import os
import re
from collections.abc import Collection, Mapping

from ._errors import UsageError

Location = str | os.PathLike[str]
Flags = dict[str, str]


def spell(arguments: Mapping[str, object]) -> Flags:
    """Returns each value as text, by its flag's name. None leaves a flag out."""
    return {flag(name): _word(name, value) for name, value in arguments.items() if value is not None}


def flag(name: str) -> str:
    """A final underscore lets `from` and `for` be arguments."""
    return re.sub(r"_(.)", lambda letter: letter[1].upper(), re.sub(r"_mib$", "MiB", name.removesuffix("_")))


def operand(location: Location) -> str:
    if not isinstance(location, str | os.PathLike):
        raise UsageError(f"name one path or URL, not a {type(location).__name__}")
    text = os.fsdecode(location)
    return "./" + text if text.startswith("-") else text


def is_on(flags: Flags, name: str) -> bool:
    return flags.get(name, "").lower() == "true"


def _word(name: str, value: object) -> str:
    if isinstance(value, Mapping):
        raise UsageError(f"{name} takes text, as on the command line: a path, or words such as 'key=value key=value'")
    if isinstance(value, list | tuple):
        return ",".join(_word(name, element) for element in value)
    if isinstance(value, Collection) and not isinstance(value, str):
        raise UsageError(f"{name} takes text or a path, not a {type(value).__name__}")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
