"""The job that Framemill is compared with: torchcodec, OpenCV and Arrow, one process for each core.

usage: peer.py uniform|sparse|vjepa2|qwen-vl|long|sound VIDEOS OUTPUT, or peer.py kernels NAME...
"""

import multiprocessing
import os
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
from PIL import Image
from torchcodec.decoders import AudioDecoder, VideoDecoder

FRAMES, WINDOW, SIDE, CROP = 16, 64, 256, 224
SPREAD = {"uniform": FRAMES, "sparse": 64}


def wanted(workload: str, count: int) -> list[list[int]]:
    if workload in SPREAD:
        return [np.linspace(0, count - 1, SPREAD[workload]).astype(int).tolist()]
    starts = [*range(0, count - WINDOW, WINDOW), count - WINDOW] if workload == "long" else [0]
    last = count - 1 if workload == "long" else WINDOW - 1
    return [np.linspace(start, start + WINDOW, FRAMES).astype(int).clip(0, last).tolist() for start in starts]


def resized(workload: str, frame: np.ndarray) -> np.ndarray:
    if workload in SPREAD:
        return cv2.resize(frame, (448, 256), interpolation=cv2.INTER_CUBIC)
    height, width = (SIDE * side // min(frame.shape[:2]) for side in frame.shape[:2])
    top, left = round((height - CROP) / 2), round((width - CROP) / 2)
    return cv2.resize(frame, (width, height))[top : top + CROP, left : left + CROP]


def clips(workload: str, video: Path) -> Iterator[np.ndarray]:
    decoder = VideoDecoder(str(video), dimension_order="NHWC", num_ffmpeg_threads=0 if workload == "long" else 1)
    known: dict[int, np.ndarray] = {}
    for clip in wanted(workload, len(decoder)):
        # A frame that the last clip had is not asked for again, which would mean a seek backwards.
        new = sorted(set(clip) - known.keys())
        frames = decoder.get_frames_at(new).data.numpy()
        known.update(zip(new, map(partial(resized, workload), frames), strict=True))
        yield np.stack([known[index] for index in clip])
        known = {index: known[index] for index in clip}


def qwen_clip(video: Path) -> np.ndarray:
    """Qwen's loader resizes with torchvision, which the other jobs should not pay for importing."""
    from torchvision.transforms.functional import resize

    decoder = VideoDecoder(str(video), num_ffmpeg_threads=1)
    frames = decoder.get_frames_at(torch.linspace(0, len(decoder) - 1, FRAMES).round().long().tolist()).data
    return resize(frames, [336, 588], Image.Resampling.BICUBIC, antialias=True).numpy()


def sound(video: Path) -> np.ndarray:
    """Returns that of the first clip. The benchmark's videos have 30 frames a second."""
    decoder = AudioDecoder(str(video), sample_rate=16000, num_channels=1)
    samples: np.ndarray = decoder.get_samples_played_in_range(0, WINDOW / 30).data.numpy()
    return samples


def write(workload: str, output: Path, video: Path) -> None:
    made = [qwen_clip(video)] if workload == "qwen-vl" else clips(workload, video)
    table = pa.table({"pixels": [clip.tobytes() for clip in made]})
    if workload == "sound":
        table = table.append_column("audio", [[sound(video).tobytes()]])
    pq.write_table(
        table, output / f"{video.name}.parquet", compression="none", use_dictionary=False, write_statistics=False
    )


def namesake(kernel: str) -> Callable[[], object]:
    """Returns the library's own way from a 720p frame of bytes to 480x720; for float16, from that to a tensor."""
    frame = np.random.default_rng(1).integers(0, 256, (720, 1280, 3), np.uint8)
    planes = torch.from_numpy(frame).permute(2, 0, 1)[None]
    if kernel == "float16":
        scaled = torch.rand(3, 480, 720) * 255
        return lambda: (scaled / 255).half().sub_(0.5).div_(0.5)
    library, mode, *antialias = kernel.split("-")
    if library == "opencv":
        return partial(cv2.resize, frame, (720, 480), interpolation=cv2.INTER_CUBIC)
    if library == "pillow":
        return partial(Image.fromarray(frame).resize, (720, 480), Image.Resampling[mode.upper()])
    if library == "torchvision":
        return partial(torch.nn.functional.interpolate, planes, (480, 720), mode=mode, antialias=True)
    return lambda: torch.nn.functional.interpolate(planes.float(), (480, 720), mode=mode, antialias=bool(antialias))


def main(workload: str, *words: str) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    if workload == "kernels":
        for kernel in words:
            print(kernel, 1000 * min(timeit.repeat(namesake(kernel), number=1, repeat=100)))
        return
    videos, output = map(Path, words)
    output.mkdir()
    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        pool.map(partial(write, workload, output), sorted(videos.iterdir()), chunksize=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
