import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from framemill import Dataset, ShapeSampler, Stream, UsageError, collate


def test_collate_stacks_one_shape_and_lists_the_rest():
    one, other = ({"pixels": np.full((2, 3), n), "label": n or None, "times": [n] * n} for n in range(2))
    batch = collate([one, other])
    assert torch.equal(batch.pop("pixels"), torch.tensor([[[0] * 3] * 2, [[1] * 3] * 2]))
    assert batch == {"label": [None, 1], "times": [[], [1]]}


def test_collate_lists_clips_of_several_shapes_and_stacks_added_arrays():
    batch = collate([{"pixels": np.zeros((frames, 3)), "target": torch.ones(2)} for frames in (1, 2)])
    assert [clip.size() for clip in batch["pixels"]] == [(1, 3), (2, 3)] and batch["target"].shape == (2, 2)


@pytest.mark.parametrize("per", ["view", "annotation"])
def test_every_batch_stacks_though_its_clips_are_in_parts(parted, per):
    dataset = Dataset(parted, per=per)
    loader = DataLoader(dataset, batch_sampler=ShapeSampler(dataset, 4, shuffle=True), collate_fn=collate)
    shapes = sorted((batch["pixels"].shape[1], len(batch["pixels"])) for batch in loader)
    twice = 4 if per == "annotation" else 2
    assert shapes == [(1, 2), (3, 2), (9, twice), (17, twice), (240, 2)] and len(loader) == 5


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"max_tokens": 25, "patch": (2, 2, 2)}, {2: 4, 3: 2, 4: 2}),
        ({"max_tokens": 25, "patch": (2, 2, 2), "batch_size": 3}, {2: 3, 3: 2, 4: 2}),
        ({"max_tokens": 1}, {2: 1, 3: 1, 4: 1}),
    ],
)
def test_a_budget_of_tokens_sizes_each_shapes_batches(tiny, limits, expected):
    dataset, largest = Dataset(tiny), {}
    for batch in sorted(ShapeSampler(dataset, **limits), key=len):
        largest[dataset[batch[0]]["shape"][0]] = len(batch)
    assert largest == expected


def test_ranks_get_as_many_batches_and_each_epoch_has_its_own(tiny):
    samplers = [ShapeSampler(Dataset(tiny), 4, shuffle=True, rank=rank, world_size=4) for rank in range(4)]
    epoch = list(map(list, samplers))
    assert {len(batches) for batches in epoch} == {len(samplers[0])} == {4}
    assert {item for batches in epoch for batch in batches for item in batch} == set(range(53))
    assert list(samplers[0]) == epoch[0]
    samplers[0].set_epoch(1)
    assert list(samplers[0]) != epoch[0]


def test_wrong_arguments_are_named(tiny):
    with pytest.raises(UsageError, match="batch_size, max_tokens or both"):
        ShapeSampler(Dataset(tiny))
    with pytest.raises(UsageError, match="patch is a token's frames"):
        ShapeSampler(Dataset(tiny), max_tokens=9, patch=16)
    with pytest.raises(UsageError, match="not a Stream"):
        ShapeSampler(Stream(tiny), 2)


def test_shuffled_workers_give_each_label_once(tiny):
    loader = DataLoader(Dataset(tiny), 4, shuffle=True, num_workers=2, collate_fn=collate)
    assert sorted(int(label) for batch in loader for label in batch["label_index"]) == list(range(53))
