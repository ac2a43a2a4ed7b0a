"""A Stream under the real Accelerate and Lightning."""

from itertools import islice

import lightning
import pytest
import torch
from accelerate import Accelerator, DataLoaderConfiguration
from accelerate.data_loader import prepare_data_loader
from torch.utils.data import DataLoader
from torchdata.stateful_dataloader import StatefulDataLoader

from framemill import Stream, UsageError, collate

pytestmark = pytest.mark.filterwarnings("ignore")


def loader_of(stream, workers, kind=DataLoader):
    return kind(stream, 4, num_workers=workers, collate_fn=collate)


def epochs(path, workers, count):
    loader = loader_of(Stream(path, shuffle=True), workers)
    return [[batch["id"] for batch in loader] for _ in range(count)]


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("steps", [5, 14])
def test_accelerate_resumes_where_it_stopped(tiny, workers, steps):
    def start():
        accelerator = Accelerator(cpu=True, dataloader_config=DataLoaderConfiguration(dispatch_batches=False))
        return (stream := Stream(tiny, shuffle=True)), accelerator.prepare(loader_of(stream, workers))

    stream, loader = start()
    seen = [batch["id"] for batch in [*loader, *islice(loader, steps)]]
    with pytest.raises(UsageError, match="ahead of your loop"):
        stream.state_dict()
    state = stream.state_dict(loader)

    stream, loader = start()
    stream.load_state_dict(state)
    seen += [batch["id"] for _ in range(3) for batch in loader]
    assert seen == sum(epochs(tiny, workers, 4), [])


def test_accelerate_does_not_repeat_a_first_epoch_that_was_finished(tiny):
    loader = loader_of(stream := Stream(tiny, shuffle=True), 0)
    list(loader)
    (resumed := Stream(tiny, shuffle=True)).load_state_dict(stream.state_dict(loader))
    loader = prepare_data_loader(loader_of(resumed, 0), dispatch_batches=False)
    assert [[batch["id"] for batch in loader] for _ in range(3)] == [[], *epochs(tiny, 0, 3)[1:]]


def test_accelerate_shares_a_whole_stream_out_and_never_a_share(tiny):
    def rank_0(stream):
        return prepare_data_loader(loader_of(stream, 0), num_processes=2, process_index=0, dispatch_batches=False)

    whole = [batch["id"] for batch in rank_0(Stream(tiny))]
    next(iter(loader := rank_0(stream := Stream(tiny))))
    (resumed := Stream(tiny)).load_state_dict(stream.state_dict(loader))
    assert [batch["id"] for batch in rank_0(resumed)][:-1] == whole[1:-1]
    with pytest.raises(UsageError, match="rank=0 and world_size=1"):
        next(iter(rank_0(Stream(tiny, rank=0, world_size=2))))


class Recorder(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.weight, self.seen = torch.nn.Parameter(torch.ones(1)), []

    def training_step(self, batch):
        self.seen.append(batch["id"])
        return self.weight.sum()

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters())


def fit(loader, folder, checkpoint=None, every=1, **limits):
    saver = lightning.pytorch.callbacks.ModelCheckpoint(folder, "last", every_n_train_steps=every)
    quiet = {"logger": False, "enable_progress_bar": False, "enable_model_summary": False}
    trainer = lightning.Trainer(accelerator="cpu", callbacks=[saver], **quiet, **limits)
    trainer.fit(model := Recorder(), loader, ckpt_path=checkpoint)
    return model.seen


@pytest.mark.parametrize("workers", [0, 2])
def test_lightning_gets_another_order_in_each_epoch(tiny, tmp_path, workers):
    expected = epochs(tiny, workers, 3)
    assert fit(loader_of(Stream(tiny, shuffle=True), workers), tmp_path, max_epochs=3) == sum(expected, [])
    assert expected[0] != expected[1] != expected[2]


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("stop", [{"max_steps": 19}, {"max_epochs": 2, "every": None}])
def test_lightning_resumes_with_a_stateful_loader(tiny, tmp_path, workers, stop):
    def loader():
        return loader_of(Stream(tiny, shuffle=True), workers, StatefulDataLoader)

    seen = fit(loader(), tmp_path, **stop)
    seen += fit(loader(), tmp_path / "again", tmp_path / "last.ckpt", max_epochs=3)
    assert seen == sum(epochs(tiny, workers, 3), [])
