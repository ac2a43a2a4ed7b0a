"""`model_inputs` and `Collator`, with processors of transformers whose tokens are single letters."""

import json
import os
import re
import runpy
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"

import numpy as np
import pytest
import tokenizers
import torch
import transformers
from PIL import Image
from torchvision.transforms.v2 import InterpolationMode, functional
from transformers.video_utils import VideoMetadata

import framemill

ROOT = Path(__file__).resolve().parents[4]
EXAMPLE = runpy.run_path(str(ROOT / "examples/train-qwen3-vl/train.py"))
FRAMES, RATE = 150, 30


def noise(height=60, width=80, frames=FRAMES):
    return f"synthetic:noise?frames={frames}&height={height}&width={width}"


def dataset(folder, rows, **flags):
    (folder / "rows.json").write_text(json.dumps(rows))
    framemill.run(folder / "rows.json", folder / "out", **flags)
    return folder / "out"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """All frames of the video that the other datasets sample."""
    out = dataset(tmp_path_factory.mktemp("source"), [{"video": noise()}], sampler="all", tensor="layout=TCHW")
    return torch.from_numpy(framemill.Dataset(out)[0]["pixels"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Has the example's checkpoint as MODEL, and its conversations as the dataset out."""
    folder = tmp_path_factory.mktemp("qwen")
    EXAMPLE["make_tiny_checkpoint"](folder / "MODEL")
    flags = {"video_root": ROOT / "samples", "recipe": f"huggingface config={folder / 'MODEL'} max_pixels=50000"}
    framemill.run(ROOT / "examples/train-qwen3-vl/conversations.json", folder / "out", **flags)
    return folder


@pytest.fixture
def qwen(folder):
    return transformers.AutoProcessor.from_pretrained(folder / "MODEL")


def tokenizer(*marks, **named):
    letters = tokenizers.Tokenizer(tokenizers.models.BPE({chr(code): code for code in range(128)}, []))
    made = transformers.PreTrainedTokenizerFast(tokenizer_object=letters, extra_special_tokens=named, pad_token="<pad>")
    made.add_tokens(list(marks))
    return made


def named(*names):
    return {f"{name}_token": f"<{name}>" for name in names}


def glm(name):
    marks = tokenizer(
        "<|image|>", "<|video|>", *(f"<|{at}_of_{kind}|>" for at in ("begin", "end") for kind in ("image", "video"))
    )
    parts = (getattr(transformers, f"{name}{kind}Processor") for kind in ("", "Image", "Video"))
    whole, images, videos = parts
    return whole(images(), marks, videos()), "<|video|>"


def gemma():
    marks = tokenizer("<|video|>", **named("image", "boi", "eoi", "audio", "boa", "eoa"))
    videos = transformers.Gemma4VideoProcessor(num_frames=3)
    parts = transformers.Gemma4AudioFeatureExtractor(), transformers.Gemma4ImageProcessor(), marks, videos
    return transformers.Gemma4Processor(*parts), "<|video|>"


def smol():
    videos = transformers.SmolVLMVideoProcessor(
        do_sample_frames=True, fps=1, num_frames=4, size={"longest_edge": 99}, max_image_size={"longest_edge": 64}
    )
    marks = tokenizer("<image>", "<video>", "<fake_token_around_image>", "<global-img>")
    return transformers.SmolVLMProcessor(transformers.SmolVLMImageProcessor(), marks, videos, 4), "<video>"


def video_llama():
    videos = transformers.VideoLlama3VideoProcessor(do_sample_frames=True, fps=1)
    marks = tokenizer("<|image_pad|>", "<|video_pad|>")
    return transformers.VideoLlama3Processor(transformers.VideoLlama3ImageProcessor(), marks, videos), "<|video_pad|>"


@pytest.mark.parametrize("make", [lambda: glm("Glm4v"), lambda: glm("Glm46V"), gemma, smol, video_llama])
def test_the_inputs_are_those_of_the_whole_video(make, source, tmp_path):
    processor, tag = make()
    processor.video_processor.save_pretrained(tmp_path)
    kernel = " kernel=torchvision-lanczos" if make is smol else ""
    clip = framemill.Dataset(dataset(tmp_path, [{"video": noise()}], recipe=f"huggingface config={tmp_path}{kernel}"))[
        0
    ]
    about = VideoMetadata(FRAMES, fps=RATE, duration=FRAMES / RATE)
    theirs = processor(text=[tag], videos=[[source]], video_metadata=[about], return_tensors="pt")
    ours = framemill.model_inputs(processor, [clip, clip], tag)
    assert ours.keys() == theirs.keys()
    for key, value in theirs.items():
        assert torch.equal(ours[key], torch.cat([value, value])), key


def test_lanczos_is_torchvisions(source, tmp_path):
    flags = {"sampler": "first-frame", "resize": "fixed height=37 width=101 kernel=torchvision-lanczos"}
    ours = framemill.Dataset(dataset(tmp_path, [{"video": noise()}], tensor="layout=TCHW", **flags))[0]["pixels"]
    assert np.array_equal(ours, functional.resize(source[:1], [37, 101], InterpolationMode.LANCZOS))


def learnt(processor, batch):
    return [processor.decode(labels[labels >= 0]) for labels in batch["labels"]]


@pytest.mark.parametrize("side", ["left", "right"])
def test_only_the_answers_are_learnt(folder, qwen, side):
    batch = framemill.Collator(qwen, padding_side=side)(list(framemill.Dataset(folder / "out", per="row")))
    assert learnt(qwen, batch) == ["It zooms in.<|im_end|>", "Three.<|im_end|>Two.<|im_end|>", "The second.<|im_end|>"]
    assert len(batch["video_grid_thw"]) == 4


def test_an_answer_is_not_mistaken_for_its_question_nor_lost_with_its_thoughts(folder, qwen):
    drops = "part.text if loop.last and turn == messages[-1] else part.text.split('</think>')[-1]"
    qwen.chat_template = qwen.chat_template.replace("part.text", f"({drops})")
    said = ["yes", "<think>a</think>yes", "yes", "<think>b</think>yes"]
    turns = [{"role": role, "content": text} for role, text in zip(["user", "assistant"] * 2, said, strict=True)]
    item = framemill.Dataset(folder / "out", per="row")[0] | {"annotation": {"messages": turns}}
    batch = framemill.Collator(qwen)([item])
    assert learnt(qwen, batch) == ["yes<|im_end|><think>b</think>yes<|im_end|>"]
    assert qwen.decode(batch["input_ids"][0][batch["labels"][0] < 0]).count("user\nyes") == 1


@pytest.mark.parametrize("said", ["<think>B has a cat.</think>B", "A cat.\n"])
@pytest.mark.parametrize("ends_turns", [True, False])
def test_an_answer_is_learnt_up_to_a_mark_that_ends_it(folder, qwen, said, ends_turns):
    qwen.chat_template = qwen.chat_template.replace("<|im_end|>", "<|im_end|>" * ends_turns)
    item = framemill.Dataset(folder / "out", per="row")[0] | {"annotation": {"question": "B?", "answer": said}}
    expected = said if ends_turns else said.strip()
    assert learnt(qwen, framemill.Collator(qwen)([item])) == [expected + "<|im_end|>"]


def test_a_turn_can_be_left_out_of_the_loss_and_a_question_needs_no_answer(folder, qwen):
    item = framemill.Dataset(folder / "out", per="row")["shots"]
    item["annotation"]["conversations"][1]["loss"] = False
    assert learnt(qwen, framemill.Collator(qwen)([item])) == ["Two.<|im_end|>"]
    asked = framemill.model_inputs(qwen, item | {"annotation": {"question": "Why?"}})
    assert qwen.decode(asked["input_ids"][0]).endswith("Why?<|im_end|>\n<|im_start|>assistant\n")


def test_a_rows_images_are_loaded(qwen, tmp_path):
    Image.new("RGB", (64, 64)).save(tmp_path / "p.png")
    rows = [{"video": noise(64, 64, 4), "question": "?", "answer": "!", "images": images} for images in ([], ["p.png"])]
    image = "'<|vision_start|><|image_pad|><|vision_end|>' if part.type == 'image' else part.text"
    qwen.chat_template = qwen.chat_template.replace("part.text", f"({image})")
    batch = framemill.Collator(qwen)(list(framemill.Dataset(dataset(tmp_path, rows, sampler="all"), per="row")))
    assert len(batch["image_grid_thw"]) == 1 and learnt(qwen, batch) == ["!<|im_end|>"] * 2


def test_a_question_ends_where_the_answer_starts_and_has_a_windows_times(folder, qwen):
    row = framemill.Dataset(folder / "out", per="row", window=2)["zoom"]
    text = qwen.decode(framemill.model_inputs(qwen, row)["input_ids"][0])
    assert text.endswith("camera do?<|im_end|>\n<|im_start|>assistant\n")
    assert re.findall(r"<(.*?) seconds>", text.partition("\n")[2])[0].endswith(
        f"{np.mean(row['videos'][0]['model_timestamps']):.1f}"
    )


def test_a_classifier_gets_its_classes(tmp_path):
    rows = [{"video": noise(), "label": 7}]
    clips = framemill.Dataset(dataset(tmp_path, rows, recipe="vjepa2 frames=4 crop=32"))
    batch = framemill.Collator(transformers.VJEPA2VideoProcessor())([clips[0]])
    assert batch["pixel_values_videos"].shape == (1, 4, 3, 32, 32) and batch["labels"].tolist() == [7]


def test_omni_hears_each_clip_at_its_own_rate(tmp_path):
    marks = tokenizer(**named("image", "audio", "video", "vision_bos", "vision_eos", "audio_bos", "audio_eos"))
    sound = transformers.WhisperFeatureExtractor(feature_size=128)
    parts = transformers.Qwen2VLImageProcessor(), transformers.Qwen2VLVideoProcessor(), sound, marks
    rows = [{"video": str(ROOT / "plugins/src/test/resources/audio/aac.mp4")}, {"video": noise(), "params": "fps=1"}]
    clips = list(framemill.Dataset(dataset(tmp_path, rows, recipe="qwen-omni")))
    inputs = framemill.model_inputs(transformers.Qwen2_5OmniProcessor(*parts), clips, "<vision_bos><video><vision_eos>")
    assert inputs["video_second_per_grid"].tolist() == pytest.approx([2 / clip["sample_fps"] for clip in clips])
    assert inputs["use_audio_in_video"] and len(inputs["input_features"]) == len(inputs["input_ids"]) == 2


def test_mistakes_are_named(folder, qwen):
    clips = framemill.Dataset(folder / "out")
    for item, cause in [
        ({"label": None}, "remove_unused_columns"),
        (clips["pair/0"], "per='row'"),
        (clips["zoom"] | {"annotations": []}, "no messages"),
        (clips["zoom"] | {"pixels": clips["zoom"]["pixels"] / 255}, "normalise again"),
        (clips["zoom"] | {"pixels": clips["zoom"]["pixels"][:2]}, "other frames than times"),
    ]:
        with pytest.raises(framemill.UsageError, match=cause):
            framemill.Collator(qwen)([item])


def test_the_manuals_snippets_run(folder, monkeypatch):
    monkeypatch.chdir(folder)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.DOTALL)), names)
    assert names["answers"].shape[1] > names["inputs"]["input_ids"].shape[1]
