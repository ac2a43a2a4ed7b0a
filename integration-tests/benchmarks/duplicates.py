"""Tries `annotate --duplicates` on generated copies. Run it with a Python that has NumPy, Pillow and pyarrow."""

import argparse
import shutil
import statistics
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from common import ROOT, Words, ffmpeg, framemill, measure
from PIL import Image, ImageDraw, ImageFont

SECONDS, MOMENTS_A_VIDEO = 4, 6
X264 = ("-an", "-pix_fmt", "yuv420p", "-c:v", "libx264", "-preset", "veryfast")
CHANGES = {
    "re-encoded": "null",
    "scaled": "scale=-2:180",
    "stretched": "scale=trunc(iw*3/8)*2:ih,setsar=1",
    "mirrored": "hflip",
    "letterboxed": "pad=iw:ceil(ih*2/3)*2:0:ih/6",
    "pillarboxed": "pad=ceil(iw*3/4)*2:ih:iw/4:0",
    "brightened": "eq=brightness=0.08:contrast=1.15",
    "trimmed": "trim=start=0.3,setpts=PTS-STARTPTS",
    "logo": "drawbox=iw-70:10:60:30:white:fill",
    "grey": "fps=15,hue=s=0",
}
JOBS = {
    "16 frames": ("--sampler=uniform frames=16", "--resize=smart factor=16 max_pixels=40000", "--encoding=jpeg"),
    "wan-clips": ("--recipe=wan-clips detector=none frames=49 sizes=240x416,416x240,320x320", "--keep=false"),
}
CLIPS_A_FILE, FRAMES, SIDE = 100, 8, 32


def marks(dataset: Path) -> dict[str, str | None]:
    """Returns each clip's `duplicate_of`."""
    tables = [pq.read_table(file) for file in dataset.glob("columns/duplicate/*.parquet")]
    return {row["id"]: row["duplicate_of"] for table in tables for row in table.to_pylist()}


def moments(videos: list[Path], folder: Path) -> list[Path]:
    """Cuts videos into parts, so that a fixed camera gives several that must not match."""
    for video in videos:
        for number in range(MOMENTS_A_VIDEO):
            part = folder / f"{video.stem}@{number}.mp4"
            ffmpeg("-ss", str(number * SECONDS), "-i", video, "-t", str(SECONDS), "-vf", "scale=-2:360", *X264, part)
            if seconds_of(part) < SECONDS - 0.5:
                part.unlink()
                break
    return sorted(folder.iterdir())


def seconds_of(video: Path) -> float:
    """Reads the duration from an MP4's movie header."""
    header = video.read_bytes().partition(b"mvhd")[2]
    return int.from_bytes(header[16:20], "big") / int.from_bytes(header[12:16], "big")


def lookalikes(folder: Path, work: Path) -> None:
    """Adds title cards, some of which fade in, and black clips."""
    for number in range(12):
        card = Image.new("L", (640, 360))
        ImageDraw.Draw(card).text((320, 180), f"Chapter {number + 1}", 255, ImageFont.load_default(48), "mm")
        card.save(work / "card.png")
        fade = "fade=in:d=2" if number % 2 else "null"
        ffmpeg("-loop", "1", "-i", work / "card.png", "-t", "4", "-vf", fade, *X264, folder / f"card@{number}.mp4")
    for number in range(4):
        ffmpeg("-f", "lavfi", "-i", "color=black:s=640x360:d=4", *X264, folder / f"black@{number}.mp4")


def accuracy(videos: list[Path], work: Path) -> None:
    folder = work / "copies"
    if not folder.exists():
        folder.mkdir()
        for original in moments(videos, folder):
            for name, change in CHANGES.items():
                ffmpeg("-i", original, "-vf", change, *X264, "-crf", "32", folder / f"{original.stem}~{name}.mp4")
        lookalikes(folder, work)
    for title, flags in JOBS.items():
        measure(framemill(folder, work / "dataset", *flags))
        measure([ROOT / "framemill", "annotate", work / "dataset", "--duplicates"])
        kept = {stem(clip): stem(other or clip) for clip, other in marks(work / "dataset").items()}
        copies = [clip for clip in kept if "~" in clip]
        missed = [clip for clip in copies if kept[clip] != kept[family(clip)]]
        false = [(clip, other) for clip, other in kept.items() if family(clip) != family(other)]
        print(f"{title}: {len(copies) - len(missed)} of {len(copies)} copies found, among {len(kept)} clips")
        print("  missed, by change:", dict(Counter(clip.partition("~")[2] for clip in missed)))
        print("  missed, by original:", dict(Counter(map(family, missed))))
        print(f"  {len(false)} false matches:", false[:20], flush=True)


def stem(clip: str) -> str:
    return clip.rpartition(".mp4#")[0]


def family(name: str) -> str:
    return name.partition("~")[0]


def drifting(seed: int) -> np.typing.NDArray[np.float64]:
    """Returns a clip in which one random picture turns into another."""
    start, end = np.kron(np.random.default_rng(seed).uniform(40, 215, (2, SIDE // 2, SIDE // 2)), np.ones((2, 2)))
    return np.linspace(start, end, FRAMES)


def scale(work: Path) -> None:
    """A tenth of the clips are noisy copies of one clip, and another tenth each copy a different one."""
    for count in (10_000, 100_000):
        (folder := work / f"drifting-{count}").mkdir()
        seeds = [{0: 0, 1: (number + CLIPS_A_FILE + 1) % count}.get(number % 10, number) for number in range(count)]
        noise = np.random.default_rng(0)
        for start in range(0, count, CLIPS_A_FILE):
            frames = np.concatenate([drifting(seed) for seed in seeds[start : start + CLIPS_A_FILE]])
            noisy = (frames + noise.normal(0, 6, frames.shape)).clip(0, 255).astype(np.uint8)
            header = f"YUV4MPEG2 W{SIDE} H{SIDE} F8:1 Cmono XCOLORRANGE=FULL\n".encode()
            (folder / f"{start}.y4m").write_bytes(header + b"".join(b"FRAME\n" + frame.tobytes() for frame in noisy))
        measure(framemill(folder, work / "dataset", f"--sampler=shots detector=none frames={FRAMES} per_shot=all"))
        command: Words = [ROOT / "framemill", "annotate", work / "dataset", "--duplicates"]
        rounds = []
        for _ in range(3):
            shutil.rmtree(work / "dataset/_framemill/signatures", ignore_errors=True)
            rounds.append((measure(command), measure(command)))
        for title, costs in zip(("at first", "with signatures"), zip(*rounds, strict=True), strict=True):
            seconds, peak, _ = map(statistics.median, zip(*costs, strict=True))
            print(f"{count} clips, {title}: {seconds:.1f} s, {peak:.0f} MiB")
        found = sum(map(bool, marks(work / "dataset").values()))
        print(f"  marked {found} of {count - len(set(seeds))} copies", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=["accuracy", "scale"])
    parser.add_argument("--videos", type=Path, help="a folder of real videos, for accuracy")
    parser.add_argument("--work", type=Path, help="a folder that keeps the copies for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.workload == "scale":
            scale(Path(name))
        else:
            accuracy(sorted(options.videos.iterdir()), options.work or Path(name))


if __name__ == "__main__":
    main()
