"""Reads single raw frames of a shard, which pyarrow cannot: it reads a row group's column whole."""

import struct
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

_MAX_HEADER_BYTES = 128


class PixelPages:
    """A job writes each row's pixels as an uncompressed page of its own: a header, a mark, and the bytes."""

    def __init__(self, source: pa.NativeFile) -> None:
        self._source = source
        self._headers: dict[int, int] = {}  # A header's length follows from that of its page.

    def locate(self, chunk: pq.ColumnChunkMetaData, sizes: Sequence[int]) -> list[int] | None:
        """Returns where each row's pixels start, or None if another program has written the file in another way."""
        if chunk.compression != "UNCOMPRESSED" or chunk.has_dictionary_page:
            return None
        starts, at = [], chunk.data_page_offset
        for size in sizes:
            if size not in self._headers:
                mark = struct.pack("<IBBI", 2, 2, 1, size)  # A run of one value that is not null, and its length.
                found = self._source.read_at(_MAX_HEADER_BYTES, at).find(mark)
                if found < 0:
                    return None
                self._headers[size] = found + len(mark)
            starts.append(at + self._headers[size])
            at = starts[-1] + size
        return starts if at == chunk.data_page_offset + chunk.total_compressed_size else None

    def read(self, start: int, frame_bytes: int, frames: range) -> bytes:
        if frames.step == 1:
            return bytes(self._source.read_at(len(frames) * frame_bytes, start + frames.start * frame_bytes))
        return b"".join(self._source.read_at(frame_bytes, start + frame * frame_bytes) for frame in frames)
