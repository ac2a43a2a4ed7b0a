"""Measures the peak resident memory of whole jobs. It needs an ffmpeg with x264, and 10 GB of disk."""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import CURATE, ROOT, copies, ffmpeg, framemill, generate, looped, measure, tiny_videos, with_sound


def small_videos(work: Path, count: int) -> Path:
    """Nine intact videos to each broken one, which is in turn cut short, scratched, or no video."""
    intact = generate(work / "small.mkv", "320x180", 3)
    whole = intact.read_bytes()
    broken = [whole[: len(whole) // 2], whole[:6000] + bytes(500) + whole[6500:], b"<html>"]
    folder = copies([intact], work / "small", count * 9 // 10)
    for number in range(count // 10):
        (folder / f"broken-{number}.mkv").write_bytes(broken[number % len(broken)])
    return folder


def ten_seconds(work: Path) -> Path:
    return generate(work / "720p.mp4", "1280x720", 10, "veryfast")


def four_k(work: Path) -> Path:
    minute = looped(generate(work / "4k.mp4", "3840x2160", 1, "veryfast"), work / "minute.mp4", 60)
    return copies([minute], work / "4k", 2)


def film(size: str, minutes: int) -> Callable[[Path], Path]:
    """Every six seconds the colours turn over, which is a cut."""

    def make(work: Path) -> Path:
        shot, shots = generate(work / "shot.mp4", size, 12, "veryfast"), work / "shots.mp4"
        ffmpeg("-i", shot, "-vf", "negate=enable='lt(t,6)'", "-c:v", "libx264", "-preset", "veryfast", shots)
        return looped(shots, work / "film.mp4", 5 * minutes)

    return make


def talk(minutes: int) -> Callable[[Path], Path]:
    def make(work: Path) -> Path:
        minute = with_sound(generate(work / "mute.mp4", "320x180", 60, "veryfast"), work / "minute.mp4")
        return looped(minute, work / "talk.mp4", minutes, sound=True)

    return make


WITH_SOUND = ["--sampler=shots detector=none frames=8 fps=4 per_shot=all", "--resize=short-side size=32", "--audio"]
SMALL_CLIPS = [*CURATE, "--resize=cover height=96 width=160"]
JOBS: dict[str, tuple[Callable[[Path], Path], list[str], str]] = {
    "ming-4k": (four_k, ["--recipe=ming-v2"], ""),
    "sam3-short": (lambda work: copies([ten_seconds(work)], work / "short", 2), ["--recipe=sam3"], ""),
    "sam3-long": (lambda work: looped(ten_seconds(work), work / "long.mp4", 60), ["--recipe=sam3 size=256"], ""),
    "curate-1080p": (film("1920x1080", 2), [*CURATE], ""),
    "curate-short": (film("320x180", 10), SMALL_CLIPS, ""),
    "curate-film": (film("320x180", 120), SMALL_CLIPS, ""),
    "sound-short": (talk(10), WITH_SOUND, ""),
    "sound-long": (talk(120), WITH_SOUND, ""),
    "500": (lambda work: small_videos(work, 500), ["--recipe=vjepa2"], ""),
    "5000": (lambda work: small_videos(work, 5000), ["--recipe=vjepa2"], ""),
    "flink-100k": (lambda work: tiny_videos(work, 100_000), ["--sampler=all", "--runner=FlinkRunner"], "-Xmx1g"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=JOBS)
    for job in parser.parse_args().jobs:
        make, flags, java_options = JOBS[job]
        with tempfile.TemporaryDirectory() as name:
            output = Path(name) / "output"
            measure(framemill(ROOT / "samples", output, *flags, "--dryRun"))  # Builds, if need be.
            command = framemill(make(Path(name)), output, "--maxFailedFraction=1", *flags)
            cost = measure(command, FRAMEMILL_JAVA_OPTS=java_options)
            statuses = json.loads((output / "dataset.json").read_text())["counts"]["statuses"]
            print(f"{job}: {cost.peak_mib:.0f} MiB, {cost.seconds:.0f} s, {statuses}", flush=True)


if __name__ == "__main__":
    main()
