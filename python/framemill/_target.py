"""The dataset that a command works on: from a `Dataset` to the command's words, and back."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pyarrow import fs

from ._dataset import Dataset
from ._errors import UsageError
from ._flags import Flags, Location, operand, spell
from ._folder import Address, Folder
from ._index import read_descriptor

_OF_A_SERVER = ("s3Endpoint", "gcsEndpoint")


class Target(NamedTuple):
    """`options` are those that a `Dataset` was opened with."""

    location: str
    flags: Flags
    options: Mapping[str, Any]

    @classmethod
    def of(cls, dataset: Dataset | Location, arguments: Mapping[str, object]) -> "Target":
        if not isinstance(dataset, Dataset):
            return cls(operand(dataset), spell(arguments), {})
        if (address := dataset._folder.address) is None:
            raise UsageError(
                f"the engine cannot use the file system that {dataset._folder.name} was opened with; pass its URL in"
                " place of the Dataset, with s3_endpoint= if it needs one"
            )
        return cls(address.location, address.flags | spell(arguments), dataset._options)

    def flags_with_rules(self) -> Flags:
        """Returns those for a command that must not take the clips that the `Dataset` leaves out."""
        keep = self.options.get("keep")
        return self.flags | {"keep": f"{keep} {self.flags.get('keep', '')}".strip()} if keep else self.flags

    def stored_format(self) -> str:
        return str(read_descriptor(Folder(self.location, self._same_server()))["settings"]["format"])

    def open(self) -> Dataset:
        """Returns the dataset as it is now."""
        filesystem = self._same_server()
        dataset = Dataset(self.location, filesystem=filesystem, **self.options)
        if filesystem is not None:
            server = {name: self.flags[name] for name in _OF_A_SERVER if name in self.flags}
            dataset._folder.address = Address(self.location, server)
        return dataset

    def _same_server(self) -> fs.FileSystem | None:
        """As for the job, none of Google's credentials go over plain HTTP."""
        if self.flags.get("s3Endpoint") and self.location.startswith("s3://"):
            return fs.S3FileSystem(endpoint_override=self.flags["s3Endpoint"])
        if not self.flags.get("gcsEndpoint") or not self.location.startswith("gs://"):
            return None
        url = urlsplit(self.flags["gcsEndpoint"])
        return fs.GcsFileSystem(anonymous=url.scheme == "http", scheme=url.scheme, endpoint_override=url.netloc)
