"""Runs the manual's snippets as a reader would: in order, in a new folder."""

import re

import pytest
from helpers import ROOT


def run_page(page):
    names = {}
    # From that heading on, snippets need other libraries; check_models.py and check_reading.py run them.
    text = (ROOT / page).read_text().split("\n## Give a clip to its model\n")[0]
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    return names


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert len(run_page("docs/python.md")["result"].videos) == 3
        yield


@pytest.mark.parametrize(("page", "clips"), [("README.md", 2), ("docs/reading.md", 3)])
def test_a_page_ends_in_a_batch(folder, page, clips):
    assert run_page(page)["pixels"].shape == (clips, 16, 224, 224, 3)
