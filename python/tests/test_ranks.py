"""Two real ranks of torch.distributed, which are handed a stream and a sampler made before they started."""

import json
import os
import sys

import torch
from helpers import ids
from torch.utils.data import DataLoader

from framemill import Dataset, ShapeSampler, Stream


def rank_main(rank, stream, sampler, folder):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    torch.distributed.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)
    stream.set_epoch(1)
    loader = DataLoader(stream, batch_size=None, num_workers=1, multiprocessing_context=["fork", "spawn"][rank])
    (folder / f"{rank}.json").write_text(json.dumps([ids(loader), list(sampler)]))
    torch.distributed.destroy_process_group()


def test_ranks_default_to_those_of_torch_distributed(tiny, tmp_path):
    stream, sampler = Stream(tiny, shuffle=True), ShapeSampler(Dataset(tiny), 4)
    torch.multiprocessing.spawn(rank_main, (stream, sampler, tmp_path), nprocs=2)
    for rank in range(2):
        told = Stream(tiny, shuffle=True, rank=rank, world_size=2)
        told.set_epoch(1)
        batches = list(ShapeSampler(Dataset(tiny), 4, rank=rank, world_size=2))
        assert json.loads((tmp_path / f"{rank}.json").read_text()) == [ids(told), batches]
    assert stream.epoch == 0
