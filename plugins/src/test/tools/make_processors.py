"""Asks the video processors of transformers which frames and sizes they take, and saves their answers.

usage: make_processors.py [VIDEOS_FOR_EACH_CONFIG] > ../resources/golden/processors.jsonl

Each config's line is followed by those of its videos. Pixels are never made: the tensors have only shapes.
"""

import json
import random
import sys
from unittest import mock

import torch
import transformers
from torchvision.transforms.v2 import functional
from transformers.video_utils import VideoMetadata


def areas(least, most):
    return {"size": {"shortest_edge": least, "longest_edge": most}}


def sides(height, width):
    return {"height": height, "width": width}


CONFIGS = {
    "Gemma4": [{}, {"num_frames": 5, "max_soft_tokens": 280, "patch_size": 14, "pooling_kernel_size": 2}],
    "Glm4v": [{}, {"fps": 0.7, "max_duration": 20} | areas(200000, 1500000)],
    "Glm46V": [{}, areas(200000, 3000000)],
    "InstructBlipVideo": [{"num_frames": 4}],
    "InternVL": [{"num_frames": 6}, {"fps": 1.5, "initial_shift": False, "size": 448}, {"fps": 1, "initial_shift": 2}],
    "LlavaNextVideo": [{"fps": 1}, {"num_frames": 8, "size": 100, "crop_size": sides(131, 97)}],
    "LlavaOnevision": [{"num_frames": 32}, {"num_frames": 3, "size": 200, "crop_size": 64}],
    "PerceptionLM": [{"fps": 0.3, "size": [200, 300], "do_center_crop": True, "crop_size": 151}],
    "Qwen2VL": [
        {"fps": 2},
        {"num_frames": 7, "min_pixels": 3136, "max_pixels": 50000},
        {"fps": 3, "min_frames": 5, "max_frames": 61, "cap_pixels_per_frame": True, "max_video_tokens": 5000},
        {"fps": 1, "patch_size": 16, "temporal_patch_size": 3} | areas(4096, 300000),
    ],
    "Qwen3VL": [
        {},
        areas(4096, 25165824),
        {"fps": 0.5, "cap_pixels_per_frame": True} | areas(4096, 25165824),
        {"fps": 5, "min_frames": 7, "max_frames": 33} | areas(2000000, 4000000),
    ],
    "SmolVLM": [
        {"video_sampling": {"fps": 1, "max_frames": 64, "video_size": {"longest_edge": 384}}},
        {"fps": 2, "num_frames": 5, "size": {"longest_edge": 5000}, "max_image_size": {"longest_edge": 512}},
    ],
    "Timesformer": [{"num_frames": 8}, {"num_frames": 8, "do_resize": False}],
    "VideoLlama3": [{"fps": 1}, {"num_frames": 9} | areas(12544, 12845056)],
    "VideoLlava": [{"num_frames": 8}, {"do_sample_frames": False, "fps": 1, "do_center_crop": False}],
    "VideoMAE": [{"num_frames": 16}, {"num_frames": 16, "size": {"shortest_edge": 240, "longest_edge": 333}}],
    "Vivit": [{"num_frames": 32}],
    "VJEPA2": [{"num_frames": 64}, {"fps": 4, "crop_size": 384}],
}
RATES = [1, 5, 12.5, 15, 24000 / 1001, 24, 25, 30000 / 1001, 30, 50, 60000 / 1001]
SIZES = [(720, 1280), (1080, 1920), (1920, 1080), (480, 854), (240, 320), (256, 340), (2160, 3840), (224, 224)]


class Sized(Exception):
    """Ends a processor's work where it would normalise."""


def geometry(processor, frames, height, width):
    """Returns the sizes that a clip is scaled to, the corner of its crop, and its final size."""
    scaled, corner = [], [0, 0]

    def resize(video, size, **_):
        scaled.append(list(size))
        return torch.empty(*video.shape[:-2], *size, device="meta")

    def pad(video, margins, **_):
        left, top, right, bottom = margins
        corner[:] = -top, -left
        *others, high, wide = video.shape
        return torch.empty(*others, top + high + bottom, left + wide + right, device="meta")

    def crop(video, top, left, high, wide):
        corner[:] = corner[0] + top, corner[1] + left
        return video[..., :high, :wide]

    def stop(video, *_):
        raise Sized(*video.shape[-2:])

    video = torch.empty(frames, 3, height, width, dtype=torch.uint8, device="meta")
    with (
        mock.patch.multiple(functional, resize=resize, pad=pad, crop=crop),
        mock.patch.object(processor, "rescale_and_normalize", stop),
    ):
        try:
            processor(videos=[video], do_sample_frames=False, input_data_format="channels_first")
        except Sized as sized:
            return {"scaled": (scaled or [[height, width]])[0], "corner": corner, "output": sized.args}
    raise AssertionError("nothing was normalised")


def answer(processor, total, rate, height, width):
    # As torchcodec rounds them.
    about = VideoMetadata(total, fps=round(rate, 6), duration=round(total / rate, 6))
    try:
        frames = list(range(total))
        if processor.do_sample_frames:
            asked = {"fps": processor.fps, "num_frames": processor.num_frames}
            # Rounding can give one more, past the end, on which the decoder then fails.
            frames = [int(frame) for frame in processor.sample_frames(about, **asked) if frame < total]
        if not frames:
            return {"refused": True}
        # The sum stands for frames that are too many to list.
        listed = {"count": len(frames), "last": frames[-4:], "sum": sum(frames)}
        return listed | geometry(processor, len(frames), height, width)
    except (ValueError, ZeroDivisionError, RuntimeError):
        return {"refused": True}


def main(videos="16"):
    transformers.logging.set_verbosity_error()
    draws = random.Random(1)
    for name, configs in CONFIGS.items():
        for fields in configs:
            kind = getattr(transformers, name + "VideoProcessor")
            # Qwen2-VL's constructor would write into its class's own size.
            with mock.patch.object(kind, "size", kind.size and dict(kind.size)):
                processor = kind(**{"do_sample_frames": True} | fields)
            print(json.dumps({"config": json.loads(processor.to_json_string())}, separators=(",", ":")))
            for _ in range(int(videos)):
                rate = draws.choice(RATES)
                total = max(1, round(rate * draws.choice([round, float])(2 ** draws.uniform(-2, 11.6))))
                size = draws.choice([draws.choice(SIZES), [round(2 ** draws.uniform(3, 11.5)) for _ in "hw"]])
                case = {"video": [total, rate, *size]} | answer(processor, total, rate, *size)
                print(json.dumps(case, separators=(",", ":")))


if __name__ == "__main__":
    main(*sys.argv[1:])
