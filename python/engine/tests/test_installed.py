"""Both packages as users get them: in a new environment, outside the checkout, with no Java in sight."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import nbclient
import nbformat
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[3]
SMALL = "--recipe=vjepa2 frames=2 crop=32"


class Environment:
    def __init__(self, folder):
        self.prefix, self.home = folder / "my environment", folder / "home"
        self.home.mkdir()
        subprocess.run([sys.executable, "-m", "venv", self.prefix], check=True)
        self.variables = {"PATH": str(self.prefix / "bin"), "HOME": str(self.home), "JAVA_HOME": "/no/such/java"}

    def pip(self, command, *words):
        subprocess.run([self.prefix / "bin/pip", command, "-q", "--retries=0", *words], check=True)

    def install(self, *packages):
        self.pip("install", "--no-compile", *packages)

    @property
    def engine(self):
        return next(self.prefix.glob("lib/*/site-packages/framemill_engine"))

    def engine_files(self):
        files = (file for file in self.engine.rglob("*") if file.is_file() and file.suffix != ".pyc")
        return {file: file.stat().st_mtime_ns for file in files}

    def run(self, *words, status=0, **variables):
        done = subprocess.run(words, env=self.variables | variables, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """Leaves the wheels in target/wheels, so that a release publishes the ones that were tried."""
    environment = Environment(tmp_path_factory.mktemp("wheels"))
    shutil.rmtree(folder := ROOT / "target/wheels", ignore_errors=True)
    environment.pip("wheel", "--no-deps", f"--wheel-dir={folder}", ROOT / "python", ROOT / "python/engine")
    (reader,), (engine,) = folder.glob("framemill-*.whl"), folder.glob("framemill_engine-*.whl")
    environment.install(f"{reader}[engine]", engine, "ipykernel")
    return environment


@pytest.fixture(scope="module")
def git(tmp_path_factory):
    """Has what is committed."""
    environment = Environment(tmp_path_factory.mktemp("git"))
    url = f"git+{ROOT.as_uri()}#subdirectory=python"
    environment.install(url)
    assert "install framemill-engine" in environment.run("python", "-c", "import framemill as f; f.run('a')", status=1)
    environment.install(f"{url}/engine")
    return environment


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("source", ["wheels", "git"])
def test_the_first_command_and_the_package_make_datasets_and_leave_the_installation_alone(source, request):
    environment = request.getfixturevalue(source)
    before = environment.engine_files()
    assert not shutil.which("java", path=environment.variables["PATH"])
    command, *output = re.search(r"^\$ (.*?)\n```", (ROOT / "README.md").read_text(), re.M | re.S)[1].splitlines()
    said = environment.run(*shlex.split(command))
    assert all(line in said for line in output)
    script = "import framemill; print(framemill.run('@samples', '~/again', recipe='vjepa2')[2]['pixels'].shape)"
    assert "(16, 224, 224, 3)" in environment.run("python", "-W", "error", "-c", script)
    assert (environment.home / "again/dataset.json").is_file() and (environment.home / ".javacpp").is_dir()
    assert environment.engine_files() == before


def test_a_notebook_needs_no_activated_environment(wheels, tmp_path, monkeypatch):
    (kernel := tmp_path / "kernels/new").mkdir(parents=True)
    start = [str(wheels.prefix / "bin/python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    about = {"argv": start, "display_name": "new", "language": "python", "env": wheels.variables | {"PATH": "/none"}}
    (kernel / "kernel.json").write_text(json.dumps(about))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    cell = nbformat.v4.new_code_cell("import framemill\nframemill.run('@samples', 'out', recipe='vjepa2')")
    nbclient.execute(nbformat.v4.new_notebook(cells=[cell]), kernel_name="new")
    *progress, shown = cell.outputs
    assert "3 videos: 3 ok" in "".join(output.text for output in progress)
    assert shown.data["text/html"].count("<img") == 15


def test_the_libraries_of_a_conda_environment_do_not_replace_the_bundled_ones(wheels, tmp_path):
    for folder in ("conda/conda-meta", "conda/lib", "driver"):
        (tmp_path / folder).mkdir(parents=True)
    for file in ("conda/lib/libstdc++.so.6", "conda/lib/libudev.so.1", "libudev.so.1"):
        (tmp_path / file).write_text("no library")
    variables = {"LD_LIBRARY_PATH": f"{tmp_path}/conda/lib:{tmp_path}/driver:", "JDK_JAVA_OPTIONS": "-XshowSettings"}
    said = wheels.run("framemill", "probe", "@samples/zoom.mp4", SMALL, **variables)
    assert f"java.library.path = {tmp_path}/driver\n" in said and f"java.home = {wheels.engine}/runtime\n" in said


def test_each_kind_of_native_library_is_there(wheels, tmp_path):
    (tmp_path / "frames").mkdir()
    for frame in range(3):
        Image.new("RGB", (40, 40), frame).save(tmp_path / f"frames/{frame}.jpg")
    table = pa.table({"video": ["frames", str(wheels.engine / "samples/zoom.mp4")], "caption": ["one", "two"]})
    pq.write_table(table, "list.parquet", compression={"video": "zstd", "caption": "snappy"})
    flags = ["--input=list.parquet", "--jq=.", SMALL, "--encoding=jpeg", "--isolate"]
    assert "2 videos: 2 ok" in wheels.run("framemill", "run", *flags, "--output=out")
    (tmp_path / "ratings.csv").write_text("id,note\nframes#c0v0p0,视频\n", "gbk")
    wheels.run("framemill", "annotate", "out", "--from=ratings.csv", "--charset=GBK")
    (tmp_path / "model.onnx").write_text("no model")
    said = wheels.run("framemill", "annotate", "out", "--measure=onnx model=model.onnx name=beauty", status=2)
    assert "protobuf parsing failed" in said.lower()


@pytest.mark.skipif(sys.platform != "linux", reason="ldd is Linux's")
def test_the_runtime_needs_only_what_every_linux_has(wheels):
    needed = subprocess.check_output(["ldd", *wheels.engine.glob("runtime/lib/**/*.so*")], text=True)
    outside = {
        name for name, file in re.findall(r"lib(\S+?)\.so\S* => (/.*)", needed) if str(wheels.engine) not in file
    }
    assert "c" in outside and outside <= {"c", "dl", "gcc_s", "m", "pthread", "rt", "stdc++", "z"}


def test_a_cluster_runner_is_taken_from_the_tar_of_the_same_version(wheels, tmp_path):
    job = ["framemill", "run", "--input=@samples/zoom.mp4", "--output=out", SMALL, "--runner=FlinkRunner"]
    version = re.search(r"the tar of version (\S+) and set FRAMEMILL_RUNNERS", wheels.run(*job, status=2))[1]
    assert f"{tmp_path}, which is no unpacked tar" in wheels.run(*job, status=2, FRAMEMILL_RUNNERS=str(tmp_path))
    tar = f"framemill-{version}.tar"
    if not (ROOT / "target" / tar).exists():
        pytest.skip("./mvnw package makes the tar")
    subprocess.run(["tar", "-xf", ROOT / "target" / tar], check=True)
    assert "1 video: 1 ok" in wheels.run(*job, FRAMEMILL_RUNNERS=os.path.abspath(tar.removesuffix(".tar")))


def test_every_jar_has_its_licence(wheels):
    texts = next(wheels.engine.parent.glob("framemill_engine-*.dist-info")) / "licenses/third-party"
    index = (texts / "README.md").read_text()
    patterns = ["framemill-*", *re.findall(r"`([\w.*-]+)`", index)]
    names = [re.sub(r"-(v?\d+\.|v1-rev).*", "", jar.name) for jar in wheels.engine.glob("lib/*.jar")]
    assert len(names) > 100 and [name for name in names if not any(fnmatch(name, p) for p in patterns)] == []
    assert all((texts / file).is_file() for file in re.findall(r"\]\((.*?)\)", index))
    assert (wheels.engine / "runtime/legal/java.base").is_dir()
