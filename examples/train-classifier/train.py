"""Trains a tiny video classifier on two ranks, evaluates it, and hands its logits to `framemill.scores`.

    pip install ./python ./python/engine torch
    python examples/train-classifier/train.py out/classifier

It runs on the CPU in under a minute. The task is to tell which of the sample videos a moment is from.
"""

import json
import sys
from pathlib import Path

import torch
import torch.distributed as ranks
import torch.distributed.nn  # If PyTorch loads this later, it keeps the process group alive, which can abort the exit.
from torch import nn
from torch.multiprocessing.spawn import spawn
from torch.utils.data import DataLoader

import framemill

CHECKOUT = Path(__file__).resolve().parents[2]
WORLD_SIZE, EPOCHS, BATCH_SIZE, CROP = 2, 10, 4, 32


def make_datasets(folder: Path) -> None:
    """Cuts each video into 15 moments, and keeps every third for the test."""
    videos = sorted((CHECKOUT / "samples").iterdir())
    (folder / "classes.txt").write_text("".join(f"{video.stem}\n" for video in videos))
    # Training clips are larger than the crop, which leaves room for augmentation. A test clip is three views.
    for split, resize in {"train": "short-side size=40 crop=40", "test": f"vjepa2 crop={CROP} views=3"}.items():
        rows = [
            {"video": str(video), "label": video.stem, "start": moment / 5, "end": (moment + 1) / 5}
            for video in videos
            for moment in range(15)
            if (moment % 3 == 1) == (split == "test")
        ]
        (folder / f"{split}.json").write_text(json.dumps(rows))
        framemill.run(
            input=folder / f"{split}.json",
            output=folder / split,
            label_map=folder / "classes.txt",
            sampler="uniform frames=4",
            resize=resize,
        )


def model_input(pixels: torch.Tensor) -> torch.Tensor:
    return pixels.permute(0, 4, 1, 2, 3) / 127.5 - 1  # From B x T x H x W x C bytes.


def random_crop(clips: torch.Tensor) -> torch.Tensor:
    top, left = (int(torch.randint(side - CROP + 1, ())) for side in clips.shape[-2:])
    return clips[..., top : top + CROP, left : left + CROP]


def train(path: Path) -> nn.Module:
    clips = framemill.Stream(path, shuffle=True, batch_size=BATCH_SIZE)
    loader = DataLoader(clips, BATCH_SIZE, num_workers=1, persistent_workers=True, collate_fn=framemill.collate)
    model = nn.Sequential(
        nn.Conv3d(3, 16, kernel_size=3, stride=2),
        nn.ReLU(),
        nn.AdaptiveAvgPool3d(1),
        nn.Flatten(),
        nn.Linear(16, len(clips.label_map)),
    )
    on_all_ranks = nn.parallel.DistributedDataParallel(model)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
    for epoch in range(EPOCHS):
        clips.set_epoch(epoch)
        for batch in loader:
            logits = on_all_ranks(random_crop(model_input(batch["pixels"])))
            loss = nn.functional.cross_entropy(logits, torch.tensor(batch["label_index"]))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        if ranks.get_rank() == 0:
            print(f"epoch {epoch}: loss {loss.item():.3f}", flush=True)
    return model


def evaluate(model: nn.Module, path: Path) -> dict[str, list[float]]:
    """Returns the logits of all ranks by row id, so a clip that two ranks took counts once."""
    own: dict[str, list[float]] = {}
    with torch.no_grad():
        for batch in DataLoader(framemill.Stream(path), BATCH_SIZE, collate_fn=framemill.collate):
            own.update(zip(batch["id"], model(model_input(batch["pixels"])).tolist(), strict=True))
    shares = [own] * ranks.get_world_size()
    ranks.all_gather_object(shares, own)
    return {row: logits for share in shares for row, logits in share.items()}


def run_rank(rank: int, folder: Path) -> None:
    torch.manual_seed(rank)
    torch.set_num_threads(1)
    ranks.init_process_group("gloo", f"file://{folder}/ranks", rank=rank, world_size=WORLD_SIZE)
    logits = evaluate(train(folder / "train").eval(), folder / "test")
    ranks.destroy_process_group()
    if rank == 0:
        print(framemill.scores(folder / "test", logits, output=folder / "predictions.jsonl").accuracy)


def main(output: str = "out/classifier") -> None:
    folder = Path(output).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    make_datasets(folder)
    (folder / "ranks").unlink(missing_ok=True)  # Where the ranks meet; a killed run leaves it behind.
    spawn(run_rank, (folder,), nprocs=WORLD_SIZE)


if __name__ == "__main__":
    main(*sys.argv[1:])
