import copy
import json
import multiprocessing
import pickle
import random
from itertools import islice

import numpy as np
import pytest
from helpers import ids
from torch.utils.data import DataLoader
from torchdata.stateful_dataloader import StatefulDataLoader

from framemill import Dataset, Stream, UsageError, collate
from framemill._order import buffered, lanes
from framemill._ranks import Rank
from framemill._reader import Reader

pytestmark = pytest.mark.filterwarnings("ignore:This DataLoader will create")


def batches(loader, steps=None):
    return [batch["id"] for batch in islice(loader, steps)]


def loader_of(stream, workers, kind=DataLoader, **options):
    return kind(stream, 4, num_workers=workers, collate_fn=collate, **options)


def test_shares_and_lanes_cover_any_count_in_equal_steps():
    draws = random.Random(1)
    for _ in range(500):
        count, world, workers, batch = (draws.randint(low, high) for low, high in [(0, 99), (1, 12), (1, 6), (1, 9)])
        ranks = [lanes(Rank(rank, world).share(count), workers, batch) for rank in range(world)]
        places = [place for rank in ranks for lane in rank for place in lane]
        assert set(places) == set(range(count)) and len(places) < count + world
        assert len({tuple(map(len, rank)) for rank in ranks}) == 1
        assert sum(len(lane) % batch > 0 for lane in ranks[0]) <= 1


def test_the_buffer_gives_each_number_once_and_never_looks_further_than_its_size():
    draws = random.Random(1)
    for _ in range(200):
        count, size = draws.randint(0, 60), draws.randint(1, 70)
        order = list(buffered(count, size, draws))
        assert sorted(order) == list(range(count))
        assert all(number < step + size for step, number in enumerate(order))


@pytest.mark.parametrize("per", ["view", "annotation"])
def test_it_gives_the_items_of_dataset(parted, per):
    expected = list(Dataset(parted, per=per))
    assert ids(Stream(parted, per=per)) == ids(expected)
    key = lambda clip: (clip["id"], json.dumps(clip.get("annotation")))  # noqa: E731
    np.testing.assert_equal(sorted(Stream(parted, per=per, shuffle=True), key=key), sorted(expected, key=key))


def test_the_order_follows_the_seed_and_the_epoch(tiny):
    def order(seed, epoch):
        stream = Stream(tiny, shuffle=True, seed=seed)
        stream.set_epoch(epoch)
        return tuple(ids(stream))

    assert order(1, 0) == order(1, 0) and len({order(1, 0), order(1, 1), order(2, 0), order(0, 1)}) == 4


@pytest.mark.parametrize(("world", "workers"), [(2, 3), (5, 0), (60, 0)])
def test_ranks_take_the_same_steps_and_leave_no_clip_out(tiny, world, workers):
    streams = [Stream(tiny, shuffle=True, rank=rank, world_size=world, batch_size=4) for rank in range(world)]
    loaders = [loader_of(stream, workers) for stream in streams]
    epochs = list(map(batches, loaders))
    assert {len(epoch) for epoch in epochs} == {len(loaders[0])}
    assert {sum(map(len, epoch)) for epoch in epochs} == {len(streams[0])}
    assert {id for epoch in epochs for batch in epoch for id in batch} == set(ids(Dataset(tiny)))


@pytest.fixture
def reads(monkeypatch):
    items, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda reader, item, place: items.append(item) or read(reader, item, place))
    return items


def test_it_holds_no_more_than_its_buffer(tiny, reads):
    for given, _ in enumerate(Stream(tiny, shuffle=True, buffer_size=5)):
        assert len(reads) - given <= 5
    assert len(reads) == 53


@pytest.mark.parametrize("steps", [0, 1, 20, 52, 53])
def test_a_state_resumes_without_reading_again_and_holds_for_one_pass(tiny, reads, steps):
    stream, resumed = (Stream(tiny, shuffle=True, buffer_size=7) for _ in range(2))
    stream.set_epoch(2)
    whole, first = ids(stream), ids(islice(stream, steps))
    resumed.load_state_dict(state := json.loads(json.dumps(stream.state_dict())))
    resumed.set_epoch(resumed.epoch)
    assert resumed.state_dict() == state
    reads.clear()
    assert first + ids(resumed) == whole and len(reads) == 53 - steps
    assert ids(resumed) == whole


def test_another_epoch_drops_the_state(tiny):
    stream = Stream(tiny)
    next(iter(stream))
    stream.load_state_dict(stream.state_dict())
    stream.set_epoch(1)
    assert len(ids(stream)) == 53


@pytest.mark.parametrize(("workers", "batch_size", "drop_last"), [(0, 1, False), (3, 1, True), (3, 4, False)])
def test_a_loader_is_resumed_again_and_again(tiny, workers, batch_size, drop_last):
    def new():
        stream = Stream(tiny, shuffle=True, buffer_size=5, batch_size=batch_size)
        return stream, loader_of(stream, workers, drop_last=drop_last)

    whole, seen, state = batches(new()[1]), [], new()[0].state_dict()
    for steps in (1, 4, 6, None):
        stream, loader = new()
        stream.load_state_dict(state)
        seen += (taken := batches(loader, steps))
        state = stream.state_dict(loader, len(taken))
    assert seen == whole
    stream.set_epoch(0)
    assert batches(loader) == whole
    assert stream.state_dict(loader, 1)["taken"] == [4] + [0] * (workers - 1)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_persistent_workers_follow_the_epoch_and_a_state(tiny, start):
    stream = pickle.loads(pickle.dumps(Stream(tiny, shuffle=True)))
    loader = loader_of(stream, 2, persistent_workers=True, multiprocessing_context=start)
    first, state = batches(loader), stream.state_dict(loader, 3)
    stream.set_epoch(1)
    assert batches(loader) != first
    stream.load_state_dict(state)
    assert batches(loader) == first[3:]


@pytest.mark.parametrize(("workers", "steps"), [(0, 5), (3, 1), (3, 5)])
def test_torchdatas_loader_keeps_the_state_by_itself(tiny, workers, steps):
    loader, resumed = (loader_of(Stream(tiny, shuffle=True), workers, StatefulDataLoader) for _ in range(2))
    loader.dataset.set_epoch(4)
    whole, first = batches(loader), batches(loader, steps)
    resumed.load_state_dict(loader.state_dict())
    assert first + batches(resumed) == whole


@pytest.mark.parametrize(
    ("workers", "world", "options"),
    [(0, 1, {"drop_last": True}), (2, 1, {"drop_last": True}), (2, 1, {"persistent_workers": True}), (3, 30, {})],
)
def test_torchdatas_state_of_an_ended_loop_leads_into_the_next_epoch(tiny, workers, world, options):
    streams = [Stream(tiny, shuffle=True, rank=0, world_size=world) for _ in range(2)]
    loader, resumed = (loader_of(stream, workers, StatefulDataLoader, **options) for stream in streams)
    streams[0].set_epoch(3)
    third = batches(loader)
    resumed.load_state_dict(loader.state_dict())
    for stream in streams:
        stream.set_epoch(4)
    assert batches(resumed) == batches(loader) != third and streams[1].epoch == 4


@pytest.mark.parametrize(("workers", "drop_last"), [(0, False), (2, False), (2, True)])
def test_after_the_last_batch_anything_may_change(tiny, parted, workers, drop_last):
    loader = loader_of(stream := Stream(tiny, shuffle=True), workers, drop_last=drop_last)
    steps = len(batches(loader))
    other = Stream(parted, seed=2, rank=1, world_size=2)
    other.load_state_dict(stream.state_dict(loader, steps) if workers else stream.state_dict())
    assert other.epoch == 0 and batches(wider := loader_of(other, 3)) == []
    assert other.state_dict(wider, 0)["finished"]
    other.set_epoch(1)
    assert sum(map(len, batches(wider))) == len(other)


def test_a_worker_that_is_late_for_an_earlier_loop_does_not_use_the_state_up(tiny):
    loader = loader_of(stream := Stream(tiny, shuffle=True), 2)
    whole, state = batches(loader), stream.state_dict(loader, 6)
    loaded = multiprocessing.Event()
    loader = loader_of(stream, 2, persistent_workers=True, worker_init_fn=lambda worker: worker and loaded.wait())
    next(iter(loader))
    stream.load_state_dict(state)
    loaded.set()
    assert batches(loader) == whole[6:]
    stream.set_epoch(0)
    assert batches(loader) == whole


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("steps", [None, 3])
def test_the_loader_tells_the_position_whatever_the_caller_counts(tiny, workers, steps):
    whole, seen, state = batches(loader_of(Stream(tiny), workers)), [], Stream(tiny).state_dict()
    for count in (1, 2, None):
        loader = loader_of(stream := Stream(tiny), workers)
        stream.load_state_dict(state)
        seen += batches(loader, count)
        state = stream.state_dict(loader, steps)  # 3 is the global step of the second loop.
    assert seen == whole


def test_each_pass_is_the_next_epoch_whoever_reads_it(tiny):
    def order(epoch, workers):
        (stream := Stream(tiny, shuffle=True)).set_epoch(epoch)
        return batches(loader_of(stream, workers))

    stream = Stream(tiny, shuffle=True)
    for epoch, workers in enumerate([0, 2, 3, 0]):
        assert batches(loader_of(stream, workers)) == order(epoch, workers) and stream.epoch == epoch


def test_a_rank_that_has_peeked_still_takes_its_own_clips(tiny):
    peeker, other = (Stream(tiny, shuffle=True, buffer_size=1, rank=rank, world_size=2) for rank in range(2))
    next(iter(peeker))
    orders = [(ids(peeker), ids(other)) for _ in range(2)]
    assert all(len({*one, *two}) == 53 for one, two in orders) and orders[0][0] != orders[1][0]

    first, state = ids(islice(other, 5)), other.state_dict()
    (resumed := Stream(tiny, shuffle=True, buffer_size=1, rank=1, world_size=2)).load_state_dict(state)
    resumed.set_epoch(resumed.epoch)
    assert sorted(first + ids(resumed)) == sorted(orders[0][1])


def test_the_callers_own_epoch_counts_even_if_it_is_an_earlier_one(tiny):
    (stream := Stream(tiny)).set_epoch(3)
    stream.set_epoch(0)
    assert stream.epoch == 0


def test_a_copy_has_its_own_epoch(tiny):
    stream = Stream(tiny)
    copy.deepcopy(stream).set_epoch(1)
    assert stream.epoch == 0


def test_a_state_that_would_be_wrong_is_refused(tiny, parted):
    loader = loader_of(stream := Stream(tiny), 2)
    batches(loader, 3)
    with pytest.raises(UsageError, match=r"call state_dict\(loader\)"):
        stream.state_dict()
    assert (state := stream.state_dict(loader, 3)) == stream.state_dict(loader, 99)
    for name, other in {
        "seed": Stream(tiny, seed=1),
        "world_size": Stream(tiny, rank=0, world_size=2),
        "list_of_shards": Stream(parted),
    }.items():
        with pytest.raises(UsageError, match=f"another order: its {name} is"):
            other.load_state_dict(state)
    stream.load_state_dict(state)
    with pytest.raises(UsageError, match="saved with num_workers=2"):
        iter(stream)
    stream.set_epoch(1)
    assert not any(stream.state_dict(loader, 3)["taken"])
    for wrong in (None, {}, {"stream": state}):
        with pytest.raises(UsageError, match="not the state of a Stream"):
            stream.load_state_dict(wrong)
    with pytest.raises(UsageError, match="epoch must be a whole number"):
        stream.set_epoch(1.5)


@pytest.mark.parametrize(
    "wrong",
    [
        {"rank": 1},
        {"rank": 2, "world_size": 2},
        {"buffer_size": 0},
        {"batch_size": 1.5},
        {"seed": None},
        {"filesystem": "s3"},
    ],
)
def test_wrong_arguments_are_named(tiny, wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        Stream(tiny, **wrong)
