"""pyarrow's own clients for S3 and Cloud Storage, against a server on loopback that counts what it sends."""

import pickle
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import ids, shards
from torch.utils.data import DataLoader

import framemill
from framemill import Dataset

FOLDER = "my clips 100%"


@pytest.fixture
def server(parted, tmp_path):
    (tmp_path / FOLDER).symlink_to(parted)
    (log := tmp_path / "sent").touch()
    command = [sys.executable, Path(__file__).with_name("bucket.py"), tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bucket:
        address = bucket.stdout.readline().strip()
        yield SimpleNamespace(address=address, sent=lambda: sum(map(int, log.read_text().split())))
        bucket.kill()


def url(server, scheme):
    options = f"scheme=http&endpoint_override={server.address}"
    if scheme == "gs":
        return f"gs://anonymous@bucket/{FOLDER}?{options}&retry_limit_seconds=5"
    return f"s3://key:secret@bucket/{FOLDER}?{options}&region=us-east-1"


@pytest.mark.parametrize("scheme", ["s3", "gs"])
def test_forked_workers_read_a_remote_dataset_that_their_parent_has_used(server, parted, scheme):
    remote, local = Dataset(url(server, scheme)), Dataset(parted)
    assert np.array_equal(remote[0]["pixels"], local[0]["pixels"])
    assert repr(remote) == f"<framemill.Dataset of 10 items in {scheme}://bucket/{FOLDER}>"
    loader = DataLoader(remote, batch_size=None, num_workers=2, multiprocessing_context="fork", timeout=120)
    assert all(np.array_equal(one["pixels"], other["pixels"]) for one, other in zip(loader, local, strict=True))


def test_only_the_row_groups_of_an_item_are_fetched(server, parted):
    dataset = Dataset(url(server, "s3"))
    assert server.sent() == 0
    largest = max(shard.stat().st_size for shard in shards(parted))
    clip = dataset[ids(Dataset(parted)).index("v4#c0v0p0")]
    assert clip["pixels"].nbytes < server.sent() < clip["pixels"].nbytes + (16 << 20) < largest


def test_shapes_are_fetched_without_pixels(server):
    assert len(framemill.ShapeSampler(Dataset(url(server, "s3")), 2)) == 5
    assert server.sent() < 1 << 20


def test_run_opens_its_output_on_the_server_that_the_job_used(server, monkeypatch):
    monkeypatch.setenv("FRAMEMILL_COMMAND", "true")
    assert len(framemill.run("in", f"gs://bucket/{FOLDER}", gcs_endpoint=f"http://{server.address}/storage/v1/")) == 10
    for name, value in {"ACCESS_KEY_ID": "key", "SECRET_ACCESS_KEY": "secret", "EC2_METADATA_DISABLED": "true"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    assert len(framemill.run("in", f"s3://bucket/{FOLDER}", s3_endpoint=f"http://{server.address}")) == 10


@pytest.mark.parametrize(
    ("scheme", "flag", "path"), [("s3", "s3_endpoint", ""), ("gs", "gcs_endpoint", "/storage/v1/")]
)
def test_the_next_command_goes_to_that_server_too(server, monkeypatch, scheme, flag, path):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    with monkeypatch.context() as without_a_job:
        without_a_job.setenv("FRAMEMILL_COMMAND", "true")
        clips = framemill.run("in", f"{scheme}://bucket/{FOLDER}", **{flag: f"http://{server.address}{path}"})
    assert framemill.inspect(pickle.loads(pickle.dumps(clips))).counts.videos == len(framemill.ledger(clips)) == 5
