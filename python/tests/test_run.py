import os
import signal
import sys
from functools import partial
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import ROOT

import framemill
from framemill import JobError, UsageError, _flags, _launcher

VIDEO = ROOT / "samples/zoom.mp4"
SMALL = "cogvideox frames=5 height=16 width=24 condition=image"


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Puts a script in the launcher's place."""

    def write(script, version=framemill.__version__):
        file = tmp_path / "a folder/framemill"
        file.parent.mkdir()
        file.write_text(f'#!/bin/sh\n[ "$1" != --version ] || exec echo framemill {version}\n{script}\n')
        file.chmod(0o755)
        monkeypatch.setenv("FRAMEMILL_COMMAND", str(file))
        return file

    return write


def test_it_shows_the_job_and_returns_its_dataset(tmp_path, capsys):
    (tmp_path / "classes.txt").write_text("cat\ndog\n")
    flags = {"recipe": SMALL, "label_map": tmp_path / "classes.txt", "shard_mib": 8, "square_pixels": True}
    dataset = framemill.run(input=VIDEO, output=tmp_path / "$HOME; 'é'", **flags)
    assert dataset[0]["pixels"].shape == (5, 3, 16, 24) and dataset[0]["tensors"]["image"].shape == (3, 16, 24)
    assert dataset.label_map == {"cat": 0, "dog": 1}
    assert framemill.Dataset(tmp_path / "$HOME; 'é'", per="annotation")[0]["annotation"] is None
    assert "Done in" in capsys.readouterr().err


def test_wrong_usage_has_the_commands_message(tmp_path):
    with pytest.raises(UsageError, match="^there is no flag --jpegQualty here; did you mean '--jpegQuality'"):
        framemill.run(VIDEO, tmp_path, recipe=SMALL, jpeg_qualty=9)


def test_a_failed_job_has_the_commands_message(tmp_path):
    (tmp_path / "empty.mp4").touch()
    with pytest.raises(JobError, match="--maxFailedFraction"):
        framemill.run(tmp_path / "empty.mp4", tmp_path / "out", recipe=SMALL, verbose=True)


def test_flags_are_spelled_as_the_command_wants_them(command, capsys):
    command('printf "%s\\n" "$@"')
    flags = {"max_record_mib": 1, "fuse": False, "limit": None, "plugins": [Path("a"), "b"], "videoRoot": "x y"}
    assert framemill.run("-in", dry_run=True, **flags) is None
    assert capsys.readouterr().err.split("\n") == [
        *("run", "--input=-in", "--dryRun=true", "--maxRecordMiB=1", "--fuse=false", "--plugins=a,b"),
        *("--videoRoot=x y", ""),
    ]
    assert framemill.run("in", "out", format="tfrecord") is None


def test_every_documented_flag_has_a_name_in_snake_case():
    page = (ROOT / "docs/commands.md").read_text()
    flags = [line[5:].split("=")[0].split("`")[0] for line in page.splitlines() if line.startswith("| `--")]
    snakes = ["".join(f"_{c.lower()}" if c.isupper() else c for c in flag.replace("MiB", "Mib")) for flag in flags]
    assert len(flags) > 30 and list(map(_flags.flag, snakes)) == flags


def test_values_that_are_no_text_are_refused():
    with pytest.raises(UsageError, match="write a list of videos to a .txt file"):
        framemill.run(["a.mp4", "b.mp4"], "out")
    with pytest.raises(UsageError, match="tensor takes text"):
        framemill.run("in", "out", tensor={"dtype": "float16"})


def test_a_notebook_gets_a_bar_that_needs_no_escape_codes(command, monkeypatch, capsys):
    command(r'echo "$FRAMEMILL_JAVA_OPTS"; printf "\r\033[K[##] long\r\033[K[#] é\r\033[Kend\n"')
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    monkeypatch.setenv("FRAMEMILL_JAVA_OPTS", "-Xmx1g")
    framemill.run("in", dry_run=True)
    assert capsys.readouterr().err == "-Dframemill.terminal=true -Xmx1g\n\r[##] long\r[#] é    \rend  \n"


def test_an_interrupt_stops_the_job(command, tmp_path, request):
    # A shell's background job starts with interrupts ignored, and would wait here for ever.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    command(f"trap 'touch {tmp_path}/stopped; exit' TERM; sleep .2; kill -INT $PPID; while :; do sleep .1; done")
    with pytest.raises(KeyboardInterrupt):
        framemill.run("in", "out")
    assert (tmp_path / "stopped").exists()


def test_a_command_that_dies_in_silence_is_a_job_error(command):
    command("exit 9")
    with pytest.raises(JobError, match="ended with status 9"):
        framemill.run("in", "out")


@pytest.fixture
def engine(tmp_path, monkeypatch):
    """Hides any real engine, and installs a package in its place."""
    monkeypatch.setattr(metadata, "distributions", partial(metadata.distributions, path=[str(tmp_path / "site")]))

    def install(version):
        (about := tmp_path / f"site/framemill_engine-{version}.dist-info").mkdir(parents=True)
        (about / "METADATA").write_text(f"Name: framemill-engine\nVersion: {version}\n")
        monkeypatch.setitem(sys.modules, "framemill_engine", SimpleNamespace(command=lambda: ["echo", "engine"]))

    return install


@pytest.mark.filterwarnings("error")
def test_the_command_is_found_by_variable_then_engine_then_path_then_checkout(command, engine, monkeypatch, tmp_path):
    file = command("")
    monkeypatch.setenv("FRAMEMILL_COMMAND", "/no/such")
    with pytest.raises(UsageError, match="FRAMEMILL_COMMAND is '/no/such'"):
        _launcher.find()
    monkeypatch.delenv("FRAMEMILL_COMMAND")
    monkeypatch.setenv("PATH", os.devnull)
    assert _launcher.find() == [str(ROOT / "framemill")]
    monkeypatch.setattr(_launcher, "__file__", str(tmp_path / "site/framemill/_launcher.py"))
    with pytest.raises(UsageError, match="install framemill-engine"):
        _launcher.find()
    monkeypatch.setenv("PATH", f"{file.parent}:{os.defpath}")
    assert _launcher.find() == [str(file)]
    engine(framemill.__version__)
    assert _launcher.find() == ["echo", "engine"]
    monkeypatch.setenv("FRAMEMILL_COMMAND", str(file))
    assert _launcher.find() == [str(file)]


def test_another_version_is_named(command, engine, monkeypatch):
    command("", version="9.1")
    with pytest.warns(match=f"is version {framemill.__version__}, but .*a folder/framemill is 9.1"):
        framemill.run("in", dry_run=True)
    monkeypatch.delenv("FRAMEMILL_COMMAND")
    engine("9.2")
    with pytest.warns(match="but framemill-engine is 9.2"):
        framemill.run("in", dry_run=True)


@pytest.mark.parametrize("name", ["run", "annotate", "export", "verify", "scores", "probe", "inspect"])
def test_help_needs_no_other_argument(name, capsys):
    assert getattr(framemill, name)(help=True) is None
    shown = capsys.readouterr().err
    assert f"Usage: framemill {name} " in shown and "died" not in shown and "resultFile" not in shown


def test_a_jvm_that_cannot_start_is_not_taken_for_a_crash(monkeypatch, capsys):
    monkeypatch.setenv("FRAMEMILL_JAVA_OPTS", "-Xmx8gigs")
    with pytest.raises(JobError, match="accept FRAMEMILL_JAVA_OPTS"):
        framemill.run(VIDEO, dry_run=True, recipe=SMALL)
    shown = capsys.readouterr().err
    assert shown.count("Invalid maximum heap size") == 1 and "died" not in shown


def test_a_command_that_gives_no_result_is_a_job_error(command):
    command("")
    with pytest.raises(JobError, match="framemill probe gave no result"):
        framemill.probe("video.mp4")
