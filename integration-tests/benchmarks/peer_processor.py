"""A checkpoint's own video processor on a folder of videos, with one process for each core.

usage: peer_processor.py CHECKPOINT VIDEOS OUTPUT

It stores bytes, as Framemill does, and so is spared the normalising.
"""

import multiprocessing
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers


def write(processor: Any, output: Path, video: Path) -> None:
    inputs = processor(videos=str(video), do_rescale=False, do_normalize=False, return_tensors="pt")
    np.save(output / video.name, inputs[processor.model_input_names[0]].numpy())


def main(checkpoint: str, videos: str, output: str) -> None:
    torch.set_num_threads(1)
    processor = transformers.AutoVideoProcessor.from_pretrained(checkpoint)
    Path(output).mkdir()
    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        pool.map(partial(write, processor, Path(output)), sorted(Path(videos).iterdir()), chunksize=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
