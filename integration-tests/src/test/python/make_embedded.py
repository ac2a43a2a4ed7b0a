"""Writes the Parquet manifests of resources/embedded. Video n is one grey, of level 20 n."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

FOLDER = Path(__file__).parent.parent / "resources/embedded"


def video(number: int) -> bytes:
    frame = b"FRAME\n" + bytes([20 * number] * 16 + [128] * 32)
    return b"YUV4MPEG2 W4 H4 F25:1 C444 XCOLORRANGE=FULL\n" + frame * 2


def cell(number: int) -> dict[str, object]:
    return {"bytes": video(number), "path": "clip.y4m"}


def write(name: str, columns: dict[str, object], **options: object) -> None:
    pq.write_table(pa.table(columns), FOLDER / f"{name}.parquet", store_schema=False, **options)


FOLDER.mkdir(exist_ok=True)
# Number 1 stands twice, so the dictionary has fewer values than the column.
write("hub-0", {"video": [cell(n) for n in (1, 2, 1, 3, 4)], "caption": list("12134")}, row_group_size=3)
mixed = [{"bytes": None, "path": "outside.y4m"}, cell(6), cell(7)]
write("hub-1", {"video": mixed, "caption": list("567")}, compression="zstd", data_page_version="2.0")
write("plain", {"clip": [video(1), video(2)]}, use_dictionary=False, compression="none")
write("lists", {"videos": [[cell(1), cell(2)], [], [cell(3)]]}, write_statistics=False)
