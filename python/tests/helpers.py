"""What the tests compare with, and ways to alter a dataset."""

import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

ROOT = Path(__file__).resolve().parents[2]
RELEASED = ROOT / "integration-tests/src/test/resources/format-1"


def noise(frames, height, width):
    return f"synthetic:noise?frames={frames}&height={height}&width={width}"


def annotate(dataset, *flags):
    subprocess.run([os.environ["FRAMEMILL_COMMAND"], "annotate", dataset, *flags], check=True)


def shards(dataset):
    return sorted(dataset.glob("data/*.parquet"))


def ids(clips):
    return [clip["id"] for clip in clips]


def stored_views(dataset):
    """Each view's rows by its first one's id, read whole by pyarrow alone."""
    views = defaultdict(list)
    for row in (row for shard in shards(dataset) for row in pq.read_table(shard).to_pylist()):
        views[f"{row['video_id']}#c{row['clip_index']}v{row['view_index']}p0"].append(row)
    return views


def raw_pixels(rows):
    flat = np.frombuffer(b"".join(row["pixels"] for row in rows), rows[0]["dtype"])
    return flat.reshape(-1, *rows[0]["shape"][1:])


def describe(dataset, **changes):
    file = dataset / "dataset.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def relist(dataset, change):
    file = dataset / "shards.jsonl"
    file.write_text("".join(json.dumps(change(json.loads(line))) + "\n" for line in file.read_text().splitlines()))


def uncount(dataset):
    """Leaves shards.jsonl as the first release wrote it."""
    relist(dataset, lambda line: {key: value for key, value in line.items() if key != "items"})


def rewrite(dataset, change=lambda table: table, **options):
    for shard in shards(dataset):
        pq.write_table(change(pq.read_table(shard)), shard, compression="none", **options)
    relist(dataset, lambda line: line | {"bytes": (dataset / "data" / line["name"]).stat().st_size})
