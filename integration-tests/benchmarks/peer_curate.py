"""The job of docs/curation.md in Python: torchcodec and OpenCV, one process for each core.

It has Framemill's cuts, measures, rules, kernel and encoder, and resizes only the clips that it keeps.

usage: peer_curate.py FOOTAGE OUTPUT
"""

import json
import math
import multiprocessing
import os
import sys
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from torchcodec.decoders import VideoDecoder
from torchcodec.encoders import VideoEncoder

FRAMES, FPS, QUANTIZER = 81, 16, 16
SIZES = [(480, 832), (832, 480), (624, 624)]


def preview(frame: np.ndarray, interpolation: int) -> np.ndarray:
    factor = max(1, max(frame.shape[:2]) / 256)
    height, width = (round(side / factor) for side in frame.shape[:2])
    return cv2.resize(frame, (width, height), interpolation=interpolation)


def cuts(decoder: VideoDecoder) -> list[int]:
    frames = (decoder[index].numpy() for index in range(len(decoder)))
    previews = (cv2.cvtColor(preview(frame, cv2.INTER_LINEAR), cv2.COLOR_RGB2HSV) for frame in frames)
    scores = [0, *(cv2.norm(one, other, cv2.NORM_L1) / one.size for one, other in pairwise(previews))]
    return [
        index
        for index in range(2, len(scores) - 2)
        if scores[index] >= max(15, 3 * (sum(scores[index - 2 : index + 3]) - scores[index]) / 4)
    ]


def clips(decoder: VideoDecoder) -> Iterator[list[int]]:
    step = decoder.metadata.average_fps / FPS
    for start, end in pairwise([0, *cuts(decoder), len(decoder)]):
        shown = [start + int(tick * step + 1e-6) for tick in range(math.ceil((end - start) / step - 1e-6))]
        yield from (shown[first : first + FRAMES] for first in range(0, len(shown) - FRAMES + 1, FRAMES))


def measures(frames: list[torch.Tensor]) -> dict[str, float]:
    greys = [cv2.cvtColor(preview(frame.numpy(), cv2.INTER_AREA), cv2.COLOR_RGB2GRAY) for frame in frames]
    stack = np.stack(greys)
    lit = [np.flatnonzero((stack.mean(axis) > 24).any(0)) for axis in (1, 2)]
    return {
        "brightness": stack.mean(),
        "motion": np.mean([cv2.norm(one, other, cv2.NORM_L1) / one.size for one, other in pairwise(greys)]),
        "sharpness": np.mean([cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1].item() ** 2 for grey in greys]),
        "borders": 1 - math.prod(lines[-1] - lines[0] + 1 if len(lines) else 0 for lines in lit) / greys[0].size,
    }


def covered(frame: torch.Tensor) -> torch.Tensor:
    """On bytes with their channels last, PyTorch has Pillow's filter at several times Pillow's speed."""
    source = frame.shape[:2]
    height, width = min(SIZES, key=lambda size: abs(math.log(size[1] * source[0] / size[0] / source[1])))
    scale = max(height / source[0], width / source[1])
    size = [round(side * scale) for side in source]
    scaled = torch.nn.functional.interpolate(frame[None].permute(0, 3, 1, 2), size, mode="bilinear", antialias=True)
    top, left = round((size[0] - height) / 2), round((size[1] - width) / 2)
    return scaled[0, :, top : top + height, left : left + width]


def curate(output: Path, video: Path) -> list[dict[str, object]]:
    decoder = VideoDecoder(str(video), dimension_order="NHWC", num_ffmpeg_threads=1)
    caption = video.with_suffix(".txt").read_text()
    lines: list[dict[str, object]] = []
    for number, clip in enumerate(clips(decoder)):
        decoded = {index: decoder[index] for index in sorted(set(clip))}
        values = measures([decoded[index] for index in clip])
        bright, moving, sharp = values["brightness"] >= 16, values["motion"] >= 0.5, values["sharpness"] >= 50
        if bright and moving and sharp and values["borders"] < 0.1:
            file = output / f"{video.stem}-{number}.mp4"
            resized = {index: covered(frame) for index, frame in decoded.items()}
            options = {"qmin": QUANTIZER, "qmax": QUANTIZER, "g": FRAMES, "loopfilter": 0, "slices": 4, "threads": 1}
            encoder = VideoEncoder(torch.stack([resized[index] for index in clip]), frame_rate=FPS)
            encoder.to_file(file, codec="libopenh264", pixel_format="yuv420p", extra_options=options)
            file.with_suffix(".txt").write_text(caption)
            lines.append({"video": file.name, "prompt": caption, "measures": values})
    return lines


def main(footage: Path, output: Path) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    output.mkdir()
    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        videos = pool.map(partial(curate, output), sorted(footage.glob("*.mp4")), chunksize=1)
    (output / "metadata.jsonl").write_text("".join(json.dumps(line) + "\n" for lines in videos for line in lines))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
