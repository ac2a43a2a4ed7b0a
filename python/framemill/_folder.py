"""A dataset's files, on any of pyarrow's file systems."""

import copy
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import pyarrow as pa
from pyarrow import fs

from ._errors import DatasetError, UsageError

_URL = re.compile(r"(?P<scheme>\w+://)(?P<host>[^/?]*)(?P<path>[^?]*)(?P<options>.*)")


class Address(NamedTuple):
    """How the command finds a folder."""

    location: str
    flags: dict[str, str]


class Folder:
    """`name` is for messages. There is no `address` if it takes pyarrow's options or a file system to find it."""

    def __init__(self, path: str | os.PathLike[str], filesystem: fs.FileSystem | None) -> None:
        if not isinstance(filesystem, fs.FileSystem | None):
            raise UsageError("filesystem must be pyarrow's; wrap fsspec's in PyFileSystem(FSSpecHandler(...))")
        text = os.fspath(path)
        url = _URL.fullmatch(text)
        # A URL may hold a password, which must not reach a message.
        self.name = url["scheme"] + url["host"].rpartition("@")[2] + url["path"] if url else text
        is_plain = filesystem is None and self.name == text
        try:
            if filesystem is not None:
                root = self.name.removeprefix(url["scheme"]) if url else text
            elif text.startswith("file:"):
                filesystem, root = fs.FileSystem.from_uri(text)
            elif url:
                # As for the job, an object's name is plain text: spaces and % stand for themselves.
                escaped = url["scheme"] + url["host"] + quote(url["path"]) + url["options"]
                filesystem, root = fs.FileSystem.from_uri(escaped)
            else:
                filesystem, root = fs.LocalFileSystem(), str(Path(text).expanduser().absolute())
        except (OSError, ValueError, ImportError, pa.ArrowException) as error:
            cause = str(error).replace(url["host"], url["host"].rpartition("@")[2]) if url else error
            raise UsageError(f"pyarrow cannot open {self.name}: {cause}; check it, or pass filesystem=") from None
        self._root = root.rstrip("/")
        self.address = Address(text if url else root, {}) if is_plain else None
        self._filesystem = filesystem
        self._clients = {os.getpid(): filesystem}

    def __reduce__(self) -> tuple[object, ...]:
        return Folder, (self._root, self._filesystem), {"name": self.name, "address": self.address}

    @property
    def _client(self) -> fs.FileSystem:
        # A forked worker must neither use nor close its parent's connections.
        if os.getpid() not in self._clients:
            self._clients[os.getpid()] = copy.deepcopy(self._filesystem)
        return self._clients[os.getpid()]

    def describe(self, file: str) -> str:
        return f"{self.name.rstrip('/')}/{file}"

    def open(self, file: str) -> pa.NativeFile:
        return self._client.open_input_file(f"{self._root}/{file}")

    def read(self, file: str) -> bytes | None:
        """Returns a small file, or None if there is none."""
        try:
            with self.open(file) as opened:
                return bytes(opened.read())
        except (FileNotFoundError, NotADirectoryError):
            return None

    def sizes(self, subfolder: str) -> dict[str, int]:
        files = self._client.get_file_info(fs.FileSelector(f"{self._root}/{subfolder}", allow_not_found=True))
        return {file.base_name: file.size for file in files}

    def paths(self, subfolder: str) -> list[str]:
        """Returns the files in each folder of a subfolder, as `FOLDER/FILE`."""
        selector = fs.FileSelector(f"{self._root}/{subfolder}", allow_not_found=True, recursive=True)
        names = (file.path.split("/")[-3:] for file in self._client.get_file_info(selector) if file.is_file)
        return ["/".join(name[1:]) for name in names if name[0] == subfolder]

    @contextmanager
    def blaming(self, file: str) -> Iterator[None]:
        """Names the file in whatever a library raises at its bytes."""
        try:
            yield
        except (DatasetError, UsageError, MemoryError):
            raise
        except (OSError, ValueError, LookupError, TypeError, SyntaxError, pa.ArrowException) as error:
            raise DatasetError(
                f"cannot read {self.describe(file)}: {error}; 'framemill verify' finds damage, and says how to mend it"
            ) from error
