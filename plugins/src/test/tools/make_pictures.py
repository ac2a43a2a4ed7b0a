"""Writes what OpenCV, Pillow, PyTorch, torchvision and FFmpeg make of a noise image, and the test images.

Needs those libraries, and an ffmpeg beside the interpreter or on the PATH.
"""

import base64
import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image, ImageOps
from torchvision.transforms.v2 import functional as v2

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
SIZES = [(11, 17), (37, 45), (13, 40)]
OPENCV = {"nearest": 0, "bilinear": 1, "bicubic": 2, "area": 3, "lanczos": 4}


def text(values: np.ndarray) -> str:
    return base64.b64encode(np.ascontiguousarray(values).tobytes()).decode()


def swscale(image: np.ndarray, height: int, width: int, flags: str) -> np.ndarray:
    ffmpeg = shutil.which("ffmpeg", path=str(Path(sys.executable).parent)) or "ffmpeg"
    raw = ["-f", "rawvideo", "-pix_fmt", "rgb24"]
    source = [*raw, "-s", f"{image.shape[1]}x{image.shape[0]}", "-i", "-"]
    command = [ffmpeg, "-v", "error", *source, "-vf", f"scale={width}:{height}:flags={flags}", *raw, "-"]
    done = subprocess.run(command, input=image.tobytes(), capture_output=True, check=True)
    return np.frombuffer(done.stdout, np.uint8)


def scaled(image: np.ndarray, height: int, width: int) -> dict[str, np.ndarray]:
    results = {
        f"opencv-{name}": cv2.resize(image, (width, height), interpolation=flag) for name, flag in OPENCV.items()
    }
    for name in ("nearest", "bilinear", "bicubic", "box", "lanczos"):
        results[f"pillow-{name}"] = np.asarray(
            Image.fromarray(image).resize((width, height), Image.Resampling[name.upper()])
        )
    floats = torch.from_numpy(image).permute(2, 0, 1)[None].float()
    for mode in ("bilinear", "bicubic"):
        for suffix in ("", "-antialias"):
            result = torch.nn.functional.interpolate(floats, (height, width), mode=mode, antialias=bool(suffix))
            results[f"torch-{mode}{suffix}"] = result[0].permute(1, 2, 0).numpy()
    planes = torch.from_numpy(image).permute(2, 0, 1)
    results["torchvision-bicubic"] = v2.resize(planes, [height, width], Image.BICUBIC).permute(1, 2, 0).numpy()
    for name in ("bilinear", "bicubic", "area"):
        results[f"swscale-{name}"] = swscale(image, height, width, name)
    return results


def write_kernels(noise: np.ndarray) -> None:
    cases = [
        {"kernel": kernel, "height": height, "width": width, "values": text(values)}
        for height, width in SIZES
        for kernel, values in scaled(noise, height, width).items()
    ]
    source = {"height": noise.shape[0], "width": noise.shape[1], "values": text(noise)}
    (RESOURCES / "golden/kernels.json").write_text(json.dumps({"source": source, "cases": cases}, indent=1) + "\n")


def write_images(noise: np.ndarray) -> None:
    folder = RESOURCES / "images"
    folder.mkdir(exist_ok=True)
    rgb = Image.fromarray(noise[:6, :10])
    alpha = rgb.copy()
    alpha.putalpha(Image.fromarray(noise[6:12, :10, 0]))
    turned = Image.Exif()
    turned[274] = 6
    kinds = {"rgb": rgb, "grey": rgb.convert("L"), "palette": rgb.quantize(16), "alpha": alpha}
    for kind, image in kinds.items():
        for extension in ("png", "tiff", "bmp", "webp"):
            image.save(folder / f"{kind}.{extension}", lossless=True, exact=True)
    for extension in ("jpg", "png", "tiff", "webp"):
        rgb.save(folder / f"turned.{extension}", exif=turned, lossless=True)
    expected = {}
    for path in sorted(folder.iterdir()):
        if path.stem != "deep":
            expected[path.name] = np.asarray(ImageOps.exif_transpose(Image.open(path)).convert("RGB"))
    cv2.imwrite(str(folder / "deep.png"), np.asarray(rgb)[..., ::-1].astype(np.uint16) * 257)
    expected["deep.png"] = np.asarray(rgb)
    cases = {
        name: {"height": len(pixels), "width": pixels.shape[1], "values": text(pixels)}
        for name, pixels in expected.items()
    }
    white = Image.new("RGB", alpha.size, "white")
    white.paste(alpha, mask=alpha.getchannel("A"))
    for extension in ("png", "tiff", "webp"):
        cases[f"alpha.{extension}"]["over_white"] = text(np.asarray(white))
    (RESOURCES / "golden/images.json").write_text(json.dumps(cases, indent=1) + "\n")


if __name__ == "__main__":
    picture = np.random.default_rng(1).integers(0, 256, (23, 31, 3), np.uint8)
    write_kernels(picture)
    write_images(picture)
