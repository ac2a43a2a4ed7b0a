"""Times `annotate` as a whole process. Run it with a Python that has the imports of peer_text.py."""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pyarrow.parquet as pq
from common import ROOT, Cost, framemill, measure

TEXT = "name=text height=352 width=640 mean=0.485,0.456,0.406 std=0.229,0.224,0.225 above=0.3 reduce=max"
ANSWER = json.dumps({"choices": [{"message": {"content": "A clip. " * 60}, "finish_reason": "stop"}]}).encode()


@contextmanager
def caption_server(seconds: float) -> Iterator[str]:
    """Works on 32 requests at once, and yields the flag that asks it."""
    places = threading.Semaphore(32)

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def log_message(self, *_: object) -> None:
            pass

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            with places:
                time.sleep(seconds)
            self.send_response(200)
            self.send_header("Content-Length", str(len(ANSWER)))
            self.end_headers()
            self.wfile.write(ANSWER)

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"--captioner=openai url=http://127.0.0.1:{server.server_port}/v1 model=any"
        server.shutdown()


class Bench:
    def __init__(self, videos: list[Path], detector: Path | None, work: Path) -> None:
        self.videos, self.detector, self.work, self.dataset = videos, detector, work, work / "dataset"

    def make(self, count: int, *flags: str) -> Cost:
        """Links keep the copies apart for the job, which would decode one file once."""
        folder = Path(tempfile.mkdtemp(dir=self.work))
        for number in range(count):
            video = self.videos[number % len(self.videos)]
            (folder / f"{number}-{video.name}").hardlink_to(video)
        return measure(framemill(folder, self.dataset, *flags))

    def annotate(self, *flags: str) -> Cost:
        shutil.rmtree(self.dataset / "columns", ignore_errors=True)
        return measure([ROOT / "framemill", "annotate", self.dataset, *flags])

    def motion(self) -> None:
        rounds = [
            (self.make(2000, "--recipe=vjepa2").seconds, self.annotate("--measure=motion").seconds) for _ in "123"
        ]
        making, measuring = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"motion on 2,000 clips: {measuring:.1f} s against {making:.1f} s to make them, {making / measuring:.1f}x"
        )

    def text(self) -> None:
        if not self.detector:
            sys.exit("text needs --detector")
        self.make(1000, "--sampler=uniform frames=6", "--resize=cover height=480 width=832")
        flag, theirs = f"--measure=onnx model={self.detector} {TEXT}", self.work / "peer.json"
        peer = [sys.executable, Path(__file__).with_name("peer_text.py"), self.dataset, self.detector, theirs]
        rounds = [(self.annotate(flag).seconds, measure(list(map(str, peer))).seconds) for _ in "123"]
        one, other = map(statistics.median, zip(*rounds, strict=True))
        scores = json.loads(theirs.read_text())
        ours = [row for file in self.dataset.glob("columns/text/*.parquet") for row in pq.read_table(file).to_pylist()]
        apart = max(abs(row["text"] - scores[row["id"]]) for row in ours)
        print(f"text on 1,000 clips: {one:.1f} s against {other:.1f} s, {other / one:.2f}x; {apart:.6f} apart at most")

    def captions(self) -> None:
        guide = (
            "--sampler=shots detector=none frames=81 fps=25",
            "--resize=cover height=480 width=832",
            "--encoding=mp4",
        )
        for title, count, flags in (("vjepa2", 1200, ("--recipe=vjepa2",)), ("81 frames of MP4", 360, guide)):
            self.make(count, *flags)
            with caption_server(1) as flag:
                seconds = statistics.median(self.annotate(flag).seconds for _ in "123")
            print(f"captions of {count} clips, {title}: {count / seconds:.1f} a second", flush=True)

    def memory(self) -> None:
        for count in (1000, 10_000):
            self.make(count, "--recipe=vjepa2 frames=4", "--encoding=jpeg")
            with caption_server(0.05) as captioner:
                for title, flag in (("motion", "--measure=motion"), ("captions", captioner)):
                    peak = statistics.median(self.annotate(flag).peak_mib for _ in "123")
                    print(f"{title} on {count} clips: {peak:.0f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="+", choices=["motion", "text", "captions", "memory"])
    parser.add_argument("--videos", type=Path, required=True, help="a folder of videos of 81 frames or more")
    parser.add_argument("--detector", type=Path, help="ch_PP-OCRv4_det_infer.onnx, as the curation guide fetches it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        videos = sorted(shutil.copytree(options.videos, Path(name) / "videos").iterdir())
        bench = Bench(videos, options.detector, Path(name))
        measure(framemill(ROOT / "samples", bench.dataset, "--recipe=vjepa2"))  # Builds, if need be.
        for workload in options.workloads:
            getattr(bench, workload)()


if __name__ == "__main__":
    main()
