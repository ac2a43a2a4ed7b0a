"""The text detector over a stored dataset, with Python's ONNX Runtime and one process a core."""

import json
import os
import sys
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
import pyarrow.parquet as pq

FRAMES, HEIGHT, WIDTH = 3, 352, 640
MEAN, STD = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])


@cache
def session() -> Any:
    cv2.setNumThreads(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(sys.argv[2], options)


def share_of_text(frame: Any) -> float:
    """One frame at a time, which at this size is faster than a batch."""
    stretched = cv2.resize(frame, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    planes = np.ascontiguousarray(((stretched / np.float32(255) - MEAN) / STD).transpose(2, 0, 1))
    return float((session().run(None, {"x": planes[None]})[0] > 0.3).mean())


def score(shard: Path) -> dict[str, float]:
    scores = {}
    for batch in pq.ParquetFile(shard).iter_batches(1, columns=["id", "shape", "pixels"], use_threads=False):
        clip = np.frombuffer(batch["pixels"][0].as_buffer(), np.uint8).reshape(batch["shape"][0].as_py())
        frames = clip[np.linspace(0, len(clip) - 1, FRAMES).astype(int)]
        scores[batch["id"][0].as_py()] = max(map(share_of_text, frames))
    return scores


if __name__ == "__main__":
    with Pool(len(os.sched_getaffinity(0))) as pool:
        by_shard = pool.map(score, sorted(Path(sys.argv[1]).glob("data/*.parquet")), 1)
    Path(sys.argv[3]).write_text(json.dumps({clip: text for scores in by_shard for clip, text in scores.items()}))
