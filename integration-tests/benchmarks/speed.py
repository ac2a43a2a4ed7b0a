"""Times whole processes, start-up included. Run it with a Python that has the imports of peer.py."""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import (
    CURATE,
    ROOT,
    Words,
    copies,
    ffmpeg,
    framemill,
    generate,
    looped,
    measure,
    reel,
    tiny_videos,
    with_sound,
)

PEER = [sys.executable, str(Path(__file__).with_name("peer.py"))]
UNIFORM = ("--sampler=uniform frames=16", "--resize=fixed height=256 width=448 kernel=opencv-bicubic")
ENCODERS = {
    "av1": ("libsvtav1", "-preset", "8"),
    "hevc": ("libx265", "-preset", "veryfast", "-x265-params", "log-level=0"),
    "vp9": ("libvpx-vp9", "-crf", "33", "-b:v", "0", "-deadline", "realtime", "-cpu-used", "6", "-row-mt", "1"),
}
RACES = {
    "uniform": (UNIFORM, 192),
    "vjepa2": (("--recipe=vjepa2",), 480),
    "qwen-vl": (("--recipe=qwen-vl nframes=16 resized_height=336 resized_width=588",), 120),
    "long": (("--recipe=vjepa2-dense",), 1),
    "sparse": (("--sampler=uniform frames=64", UNIFORM[1], "--tolerance=2.5"), 8),
    **dict.fromkeys(ENCODERS, (UNIFORM, 96)),
}
# The fields of each checkpoint's config, and how many videos it gets.
CHECKPOINTS: dict[str, tuple[dict[str, object], int]] = {
    "Qwen3VL": ({"size": {"shortest_edge": 4096, "longest_edge": 25165824}}, 96),
    "VideoMAE": ({"do_sample_frames": True, "num_frames": 16}, 192),
}
KERNELS = ["opencv-bicubic", "pillow-bilinear", "pillow-bicubic", "pillow-lanczos", "torch-bilinear"]
KERNELS += ["torch-bicubic", "torch-bilinear-antialias", "torch-bicubic-antialias", "torchvision-bicubic", "float16"]
FRAMES = ["16", "400"]


def class_path() -> str:
    jars = ["framemill-pipeline.jar", *(ROOT / "target/lib/framemill-pipeline.classpath").read_text().split(":")]
    return ":".join(str(ROOT / "target/lib" / Path(jar).name) for jar in jars)


class Bench:
    def __init__(self, videos: list[Path], work: Path, rounds: int) -> None:
        self.videos, self.work, self.rounds, self.output = videos, work, rounds, work / "output"

    def folder(self, count: int) -> Path:
        return copies(self.videos, self.work / f"videos-{count}", max(1, count // len(self.videos)))

    def compare(self, title: str, first: Callable[[], Words], second: Callable[[], Words]) -> None:
        """Takes turns, so that a machine's changing mood touches both sides alike."""
        times = [(measure(first()).seconds, measure(second()).seconds) for _ in range(self.rounds)]
        one, other = (statistics.median(side) for side in zip(*times, strict=True))
        print(f"{title}: {one:.1f} s against {other:.1f} s, {other / one:.2f}x", flush=True)

    def peer(self, workload: str, videos: Path) -> Words:
        shutil.rmtree(self.output)
        return [*PEER, workload, videos, self.output]

    def race(self, workload: str) -> None:
        flags, count = RACES[workload]
        if workload in ("long", "sparse"):
            videos = copies([looped(self.videos[0], self.work / "long.mp4", 60)], self.work / "long", count)
        elif workload in ENCODERS:
            encoded = [self.encoded(video, workload) for video in self.videos]
            videos = copies(encoded, self.work / workload, max(1, count // len(encoded)))
        else:
            videos = self.folder(count)
        job = "uniform" if workload in ENCODERS else workload
        self.compare(workload, lambda: framemill(videos, self.output, *flags), lambda: self.peer(job, videos))

    def huggingface(self) -> None:
        """Needs transformers too."""
        for name, (fields, count) in CHECKPOINTS.items():
            config = self.work / "video_preprocessor_config.json"
            config.write_text(json.dumps({"video_processor_type": f"{name}VideoProcessor"} | fields))
            self.race_processor(name, self.folder(count))

    def race_processor(self, name: str, videos: Path) -> None:
        def peer() -> Words:
            shutil.rmtree(self.output)
            return [sys.executable, Path(__file__).with_name("peer_processor.py"), self.work, videos, self.output]

        self.compare(name, lambda: framemill(videos, self.output, f"--recipe=huggingface config='{self.work}'"), peer)

    def encoded(self, video: Path, codec: str) -> Path:
        file = self.work / f"{video.stem}-{codec}.mp4"
        ffmpeg("-i", video, "-an", "-g", "150", "-c:v", *ENCODERS[codec], file)
        return file

    def curate(self) -> None:
        for size in ("1280x720", "1920x1080"):
            self.curate_reels(copies([reel(self.videos, self.work / "reel.mp4", size)], self.work / "reels", 4), size)

    def clean(self) -> None:
        """Curates without and with all that cleans footage. More lengths would be more clips to encode."""
        footage = copies([reel(self.videos, self.work / "reel.mp4", "1280x720")], self.work / "reels", 4)
        self.compare(
            "clean",
            lambda: framemill(footage, self.output, *CURATE, "--deinterlace=false"),
            lambda: framemill(footage, self.output, "--recipe=wan-clips frames=81", "--keep=repeats<1"),
        )
        times = []
        for _ in range(self.rounds):
            shutil.rmtree(self.output / "_framemill/signatures", ignore_errors=True)
            times.append(measure([ROOT / "framemill", "annotate", self.output, "--duplicates"]).seconds)
        print(f"duplicates: {statistics.median(times):.1f} s", flush=True)

    def curate_reels(self, footage: Path, size: str) -> None:
        for video in footage.glob("*.mp4"):
            video.with_suffix(".txt").write_text("A reel of shots.")
        ours, theirs = self.work / "our-clips", self.work / "their-clips"

        def run_and_export() -> Words:
            shutil.rmtree(ours, ignore_errors=True)
            commands = [framemill(footage, self.output, *CURATE), [ROOT / "framemill", "export", self.output, ours]]
            return ["sh", "-c", " && ".join(shlex.join(map(str, words)) + " >&2" for words in commands)]

        def peer() -> Words:
            shutil.rmtree(theirs, ignore_errors=True)
            return [sys.executable, Path(__file__).with_name("peer_curate.py"), footage, theirs]

        self.compare(f"curate {size}", run_and_export, peer)
        print(" and ".join(str(len(list(folder.glob("*.mp4")))) for folder in (ours, theirs)), "clips")

    def sound(self) -> None:
        dubbed = [with_sound(video, self.work / f"sound-{video.name}") for video in self.videos]
        videos = copies(dubbed, self.work / "sound", max(1, 480 // len(dubbed)))
        jobs: dict[str, Callable[[], Words]] = {
            "vjepa2": lambda: framemill(videos, self.output, "--recipe=vjepa2"),
            "with --audio": lambda: framemill(videos, self.output, "--recipe=vjepa2", "--audio"),
            "the peer, with sound": lambda: self.peer("sound", videos),
        }
        rounds = [[measure(job()).seconds for job in jobs.values()] for _ in range(self.rounds)]
        for title, times in zip(jobs, zip(*rounds, strict=True), strict=True):
            print(f"{title}: {statistics.median(times):.1f} s, of {min(times):.1f} to {max(times):.1f}", flush=True)

    def start(self) -> None:
        self.compare(
            "one small video, and the peer's imports",
            lambda: framemill(ROOT / "samples/zoom.mp4", self.output, "--recipe=vjepa2"),
            lambda: [*PEER, "kernels"],
        )

    def gpu(self) -> None:
        """Use taskset for fewer cores. The CPU gets the same videos, so this takes a while."""
        videos = self.folder(60 * len(os.sched_getaffinity(0)))
        count = len(list(videos.iterdir()))
        decoders = ("ffmpeg", "auto", "nvdec")
        rounds = [
            [measure(framemill(videos, self.output, *UNIFORM, f"--decoder={decoder}")) for decoder in decoders]
            for _ in range(self.rounds)
        ]
        for decoder, costs in zip(decoders, zip(*rounds, strict=True), strict=True):
            seconds, mib, cpu = map(statistics.median, zip(*costs, strict=True))
            print(f"{decoder}: {count / seconds:.1f} videos a second, {cpu / seconds:.1f} cores busy, {mib:.0f} MiB")

    def jobs(self) -> None:
        """One job should be as fast as four that each have a quarter of the cores and of the videos."""
        cores = sorted(os.sched_getaffinity(0))
        if len(cores) < 4:
            sys.exit("jobs needs four cores or more")
        whole, quarter = self.folder(48 * len(cores)), self.folder(12 * len(cores))

        def four() -> Words:
            shares = [",".join(map(str, cores[part::4])) for part in range(4)]
            jobs = [["taskset", "-c", share, *framemill(quarter, self.work / share, *UNIFORM)] for share in shares]
            started = "".join(f'{shlex.join(map(str, job))} & pids="$pids $!"; ' for job in jobs)
            return ["sh", "-ec", f"{started}for pid in $pids; do wait $pid; done"]

        self.compare("one job, and four", lambda: framemill(whole, self.output, *UNIFORM), four)

    def cores(self) -> None:
        videos = self.folder(192)
        self.compare(
            "two cores, and one",
            lambda: ["taskset", "-c", "0,1", *framemill(videos, self.output, *UNIFORM)],
            lambda: ["taskset", "-c", "0", *framemill(videos, self.output, *UNIFORM)],
        )

    def scale(self) -> None:
        few, many = self.folder(48), self.folder(480)
        self.compare(
            "48 videos, and 480",
            lambda: framemill(few, self.output, "--recipe=vjepa2"),
            lambda: framemill(many, self.output, "--recipe=vjepa2"),
        )

    def tiny(self, count: int, fresh: bool = True) -> Words:
        videos = tiny_videos(self.work, count)
        words = framemill(videos, self.output if fresh else self.work / "none", "--sampler=uniform frames=2")
        return [*words, f"--output={self.output}"]

    def threads(self) -> None:
        self.compare(
            "1,800 tiny videos, and the same as if on 16 cores",
            lambda: self.tiny(1800),
            lambda: ["env", "FRAMEMILL_JAVA_OPTS=-XX:ActiveProcessorCount=16", *self.tiny(1800)],
        )

    def rerun(self) -> None:
        self.compare("200,000 tiny videos, and a rerun", lambda: self.tiny(200_000), lambda: self.tiny(200_000, False))

    def parquet(self) -> None:
        classes = f"{class_path()}:{ROOT / 'pipeline/target/test-classes'}"
        command = ["java", "-XX:+UseSerialGC", "-cp", classes, "io.framemill.internal.shard.ParquetBenchmark", *FRAMES]
        rounds = [subprocess.check_output(command, text=True).split() for _ in range(self.rounds)]
        medians = [statistics.median(map(float, times)) for times in zip(*rounds, strict=True)]
        for frames, ours, theirs in zip(FRAMES, medians[::2], medians[1::2], strict=True):
            print(f"rows of {frames} frames: {ours:.0f} ms against {theirs:.0f} ms")

    def kernels(self) -> None:
        source = ROOT / "integration-tests/src/test/java/io/framemill/it/KernelBenchmark.java"
        ours = subprocess.check_output(["java", "-cp", class_path(), source, *KERNELS], text=True).split()
        theirs = subprocess.check_output([*PEER, "kernels", *KERNELS], text=True).split()
        for kernel, one, other in zip(KERNELS, ours[1::2], theirs[1::2], strict=True):
            print(f"{kernel}: {float(one):.2f} ms against {float(other):.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    others = ["curate", "clean", "sound", "start", "gpu", "jobs", "cores", "scale", "threads", "rerun"]
    others += ["huggingface", "parquet", "kernels"]
    parser.add_argument("workloads", nargs="+", choices=[*RACES, *others])
    parser.add_argument("--videos", type=Path, help="a folder of videos of 64 frames or more; else some are generated")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        sizes = () if options.videos else ("1280x720", "960x540", "640x360")
        videos = [generate(work / f"{size}.mp4", size, 10) for size in sizes] or sorted(options.videos.iterdir())
        bench = Bench(videos, work, options.rounds)
        measure(framemill(ROOT / "samples", bench.output, "--recipe=vjepa2"))  # Builds, if need be.
        for workload in options.workloads:
            bench.race(workload) if workload in RACES else getattr(bench, workload)()


if __name__ == "__main__":
    main()
