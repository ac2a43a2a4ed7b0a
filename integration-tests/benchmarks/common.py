"""What the benchmarks share: making videos, and measuring one whole process."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
Words = Sequence[str | Path]
CURATE = (
    "--sidecars",
    "--sampler=shots frames=81 fps=16 per_shot=all",
    "--resize=buckets sizes=480x832,832x480,624x624",
    "--measure=brightness,motion,sharpness,borders",
    "--keep=brightness>=16 motion>=0.5 sharpness>=50 borders<0.1",
    "--encoding=mp4",
)


class Cost(NamedTuple):
    seconds: float
    peak_mib: float
    cpu_seconds: float


def measure(command: Words, **environment: str) -> Cost:
    """Runs a command, and returns its times and the peak resident memory of its largest process."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment)
    log = child.stderr.read() if child.stderr else ""
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed: {log[-1000:]}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def framemill(videos: Path, output: Path, *flags: str) -> Words:
    shutil.rmtree(output, ignore_errors=True)
    return [ROOT / "framemill", "run", f"--input={videos}", f"--output={output}", *flags]


def ffmpeg(*words: str | Path) -> None:
    program = shutil.which("ffmpeg", path=str(Path(sys.executable).parent)) or "ffmpeg"
    subprocess.run([program, "-v", "error", "-nostdin", "-y", *words], check=True)


def generate(file: Path, size: str, seconds: int, preset: str = "medium") -> Path:
    """Makes H.264 of a moving pattern with some grain, so that it costs about what footage does."""
    pattern = f"testsrc2=s={size}:r=30:d={seconds},noise=alls=6:allf=t"
    ffmpeg("-f", "lavfi", "-i", pattern, "-c:v", "libx264", "-preset", preset, "-crf", "27", file)
    return file


def with_sound(video: Path, file: Path) -> Path:
    """Gives a video a track of noise in stereo AAC, in the place of any that it has."""
    noises = [word for seed in (1, 2) for word in ("-f", "lavfi", "-i", f"anoisesrc=color=pink:r=44100:seed={seed}")]
    tracks = ("-filter_complex", "[1][2]amerge[sound]", "-map", "0:v", "-map", "[sound]", "-shortest")
    ffmpeg("-i", video, *noises, *tracks, "-c:v", "copy", "-c:a", "aac", "-b:a", "128k", file)
    return file


def looped(video: Path, file: Path, times: int, sound: bool = False) -> Path:
    ffmpeg("-stream_loop", str(times - 1), "-i", video, *([] if sound else ["-an"]), "-c", "copy", file)
    return file


def reel(videos: Sequence[Path], file: Path, size: str) -> Path:
    """Joins up to 12 seconds of each video, at one size and 30 frames a second, as edited footage is."""
    sides = size.replace("x", ":")
    fit = f"trim=0:12,fps=30,scale={sides}:force_original_aspect_ratio=increase,crop={sides},setsar=1"
    shots = [f"[shot{number}]" for number in range(len(videos))]
    graph = "".join(f"[{number}:v]{fit}{shot};" for number, shot in enumerate(shots))
    inputs = [word for video in videos for word in ("-i", str(video))]
    graph += f"{''.join(shots)}concat={len(shots)}"
    ffmpeg(*inputs, "-filter_complex", graph, "-an", "-c:v", "libx264", "-preset", "veryfast", "-crf", "23", file)
    return file


def copies(videos: Sequence[Path], folder: Path, times: int) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for copy in range(times):
        for video in videos:
            shutil.copyfile(video, folder / f"{copy}-{video.name}")
    return folder


def tiny_videos(work: Path, count: int) -> Path:
    video = "synthetic:noise?frames=4&height=8&width=8"
    with (work / "tiny.jsonl").open("w") as manifest:
        manifest.writelines(json.dumps({"id": f"v{number}", "video": video}) + "\n" for number in range(count))
    return work / "tiny.jsonl"
