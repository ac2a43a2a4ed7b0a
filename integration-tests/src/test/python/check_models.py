"""Makes models' inputs of real datasets, as the manual says, and holds the results against the models' own code.

usage: check_models.py [VIDEO...], with a Python that has transformers, torchcodec, torchvision and framemill
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ |= {"HF_HUB_OFFLINE": "1", "NO_GCE_CHECK": "true"}

import numpy as np
import tokenizers
import torch
import transformers
from PIL import Image
from torchcodec.decoders import AudioDecoder, VideoDecoder
from torchvision.transforms import functional
from transformers.audio_utils import load_audio
from transformers.video_utils import VideoMetadata

import framemill

ROOT = Path(__file__).resolve().parents[4]
PAGE = (ROOT / "docs/reading.md").read_text().split("\n## Give a clip to its model\n")[1].split("\n## ")[0]
DOCS = {}
exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), DOCS)
SOUNDS = ROOT / "plugins/src/test/resources/audio"
QWEN_PROMPT = "<|vision_start|><|video_pad|><|vision_end|>"


def clips(source, *flags):
    """Returns each video's clip by its file. Small records cut the clips into parts."""
    command = [ROOT / "framemill", "run", f"--input={source}", "--output=out", "--overwrite", "--maxRecordMiB=2"]
    subprocess.run([*command, *flags], check=True, capture_output=True)
    return {clip["source"]: clip for clip in framemill.Dataset("out")}


def tensor_words(recipe):
    table = (ROOT / "docs/training.md").read_text()
    return "--tensor=" + re.search(rf"^\| [^|]*`{recipe}`[^|]* \| `(dtype.*)` \|$", table, re.MULTILINE)[1]


def tokenizer(**named):
    """One token for each character, so that equal ids mean equal prompts."""
    letters = tokenizers.Tokenizer(tokenizers.models.BPE({chr(code): code for code in range(128)}, []))
    made = transformers.PreTrainedTokenizerFast(tokenizer_object=letters, extra_special_tokens=named)
    made.add_tokens(["<|vision_start|>", "<|vision_end|>", "<|video_pad|>", "<|image_pad|>", "<image>", "<video>"])
    return made


def qwen3(**settings):
    size = {"shortest_edge": 4096, "longest_edge": 25165824}
    video = transformers.Qwen3VLVideoProcessor(**{"size": size, "cap_pixels_per_frame": False} | settings)
    return transformers.Qwen3VLProcessor(transformers.Qwen2VLImageProcessor(), tokenizer(), video)


def qwen2():
    video = transformers.Qwen2VLVideoProcessor(cap_pixels_per_frame=False)
    return transformers.Qwen2_5_VLProcessor(transformers.Qwen2VLImageProcessor(), tokenizer(), video)


def check_qwen3(videos):
    small = {"size": {"shortest_edge": 4096, "longest_edge": 600000}, "fps": 3, "cap_pixels_per_frame": True}
    for words, processor in {"": qwen3(), "fps=3 max_pixels=600000 cap=true": qwen3(**small)}.items():
        for file, clip in clips(videos, f"--recipe=qwen3-vl {words}").items():
            ours = framemill.model_inputs(processor, clip, QWEN_PROMPT)
            theirs = processor(text=[QWEN_PROMPT], videos=[file], return_tensors="pt")
            assert "seconds>" in processor.decode(theirs["input_ids"][0]).replace(" ", "")
            for key in ("video_grid_thw", "input_ids", "pixel_values_videos"):
                assert torch.equal(ours[key], theirs[key]), (words, file, key)


def check_qwen(videos):
    for patch, processor in {14: qwen2(), 16: qwen3()}.items():
        for file, clip in clips(videos, f"--recipe=qwen-vl patch={patch} nframes=6").items():
            decoder = VideoDecoder(file)
            indices = torch.linspace(0, len(decoder) - 1, 6).round().long().tolist()
            frames = functional.resize(decoder.get_frames_at(indices).data, clip["shape"][2:], Image.BICUBIC)
            timing = VideoMetadata(len(decoder), decoder.metadata.average_fps, frames_indices=indices)
            as_is = {"do_resize": False, "do_sample_frames": False, "return_tensors": "pt"}
            theirs = processor(text=[QWEN_PROMPT], videos=[frames], video_metadata=[timing], **as_is)
            ours = framemill.model_inputs(processor, clip, QWEN_PROMPT)
            for key in ("video_grid_thw", "input_ids"):
                assert torch.equal(ours[key], theirs[key]), (patch, file, key)
            if patch == 14:
                assert torch.allclose(ours["second_per_grid_ts"], theirs["second_per_grid_ts"]), file
            levels = (ours["pixel_values_videos"] - theirs["pixel_values_videos"]).abs() * 255
            levels *= min(processor.video_processor.image_std)
            assert levels.max() < 1.01 and (levels > 0).float().mean() < 1e-3, (patch, file, levels.max())


def qwen_omni():
    marks = ["image", "audio", "video", "vision_bos", "vision_eos", "audio_bos", "audio_eos"]
    return transformers.Qwen2_5OmniProcessor(
        transformers.Qwen2VLImageProcessor(),
        transformers.Qwen2VLVideoProcessor(cap_pixels_per_frame=False),
        transformers.WhisperFeatureExtractor(feature_size=128, chunk_length=300),
        tokenizer(**{f"{mark}_token": f"<|{mark}|>" for mark in marks}),
    )


def check_omni(videos):
    """The processor's own loader adds two channels up at -3 dB each, where ours takes their mean."""
    processor, prompt = qwen_omni(), "<|vision_bos|><|video|><|vision_eos|>"
    files = [*json.loads(Path(videos).read_text()), str(SOUNDS / "aac.mp4"), str(SOUNDS / "opus.webm")]
    Path("omni.json").write_text(json.dumps(files))
    for file, clip in clips("omni.json", "--recipe=qwen-omni").items():
        ours, audio = framemill.model_inputs(processor, clip, prompt), None
        if clip["audio"].size:
            heard = load_audio(file, 16000) / np.sqrt(AudioDecoder(file).metadata.num_channels)
            audio = [np.pad(heard, (0, clip["audio"].size))[: clip["audio"].size]]
        as_loaded = {"do_sample_frames": True, "fps": 2, "use_audio_in_video": bool(audio), "return_tensors": "pt"}
        theirs = processor(text=[prompt], videos=[file], audio=audio, **as_loaded)
        for key in ("video_grid_thw", "pixel_values_videos"):
            assert torch.equal(ours[key], theirs[key]), (file, key)
        # The processor takes the rate that was asked for to be the true one.
        assert clip["sample_fps"] != 2 or torch.equal(ours["input_ids"], theirs["input_ids"]), file
        if audio:
            assert torch.equal(ours["feature_attention_mask"], theirs["feature_attention_mask"]), file
            apart = (ours["input_features"] - theirs["input_features"]).abs()[..., : audio[0].size // 160]
            print(f"  {Path(file).name}: features differ by {apart.mean():.1e} on average")
            assert apart.mean() < 1e-2, file


def check_ltx2(_):
    """The trainer reads an exported clip's sound with torchaudio.load, which hands that over to torchcodec."""
    (clip,) = clips(SOUNDS / "late.mp4", "--recipe=ltx2 frames=25 height=64 width=96").values()
    subprocess.run([ROOT / "framemill", "export", "out", "ltx2"], check=True, capture_output=True)
    (file,) = Path("ltx2").glob("*.mp4")
    sound = AudioDecoder(file).get_all_samples()
    assert sound.sample_rate == 48000 and clip["audio"].shape == (2, 120000)
    assert np.abs(sound.data[:, :120000].numpy() - clip["audio"]).mean() < 2e-3 < np.abs(clip["audio"]).mean()


def check_squares_and_wan(_):
    video = ROOT / "samples/zoom.mp4"
    marks = {
        "start_image_token": "<a>",
        "end_image_token": "<z>",
        "context_image_token": "<c>",
        "video_token": "<video>",
    }
    imagenet = transformers.InternVLVideoProcessor(image_mean=[0.485, 0.456, 0.406], image_std=[0.229, 0.224, 0.225])
    internvl = transformers.InternVLProcessor(transformers.GotOcr2ImageProcessor(), tokenizer(**marks), imagenet)
    halves = transformers.LlavaOnevisionVideoProcessor(image_mean=[0.5] * 3, image_std=[0.5] * 3)
    llava = transformers.LlavaOnevisionProcessor(transformers.LlavaOnevisionImageProcessor(), tokenizer(), halves, 729)
    ways = {
        "internvl": lambda clip: framemill.model_inputs(internvl, clip, "<video>")["pixel_values"],
        "llava-video": lambda clip: framemill.model_inputs(llava, clip, "<video>")["pixel_values_videos"][0],
        "wan": lambda clip: DOCS["wan_inputs"](clip)[0].transpose(0, 1),
    }
    for recipe, inputs in ways.items():
        (stored,) = clips(video, f"--recipe={recipe} frames=5").values()
        (normalised,) = clips(video, f"--recipe={recipe} frames=5", tensor_words(recipe)).values()
        assert torch.allclose(inputs(stored), torch.from_numpy(normalised["pixels"]), atol=1e-5), recipe


def check_processors(videos):
    """Each class that the recipe lists, on real files: torchcodec's rate and duration decide the frames."""
    golden = (ROOT / "plugins/src/test/resources/golden/processors.jsonl").read_text().splitlines()
    configs = [json.loads(line)["config"] for line in reversed(golden) if line.startswith('{"config"')]
    files = json.loads(Path(videos).read_text())
    for name, config in {config["video_processor_type"]: config for config in configs}.items():
        Path("video_preprocessor_config.json").write_text(json.dumps(config))
        processor, stored = (
            transformers.AutoVideoProcessor.from_pretrained("."),
            clips(videos, "--recipe=huggingface config=."),
        )
        for file in files:
            theirs = processor(videos=file, return_metadata=True, return_tensors="pt")
            frames = [int(frame) for frame in theirs["video_metadata"][0].frames_indices]
            assert stored[file]["frame_indices"][: len(frames)] == frames, (name, file)
            key = next(key for key in theirs if key.startswith("pixel_values"))
            assert torch.equal(framemill.model_inputs(processor, stored[file])[key], theirs[key]), (name, file)


def check_masks(_):
    random, expected = np.random.default_rng(1), np.zeros((5, 504, 504), np.uint8)
    Path("frames").mkdir(), Path("masks").mkdir()
    for frame in range(5):
        Image.new("RGB", (854, 480)).save(f"frames/{5 * frame:05}.jpg")
    # Pillow stores a short palette in few bits.
    for frame, objects in {0: 2, 1: 4, 3: 16, 4: 256}.items():
        mask = Image.fromarray(random.integers(0, objects, (480, 854), np.uint8))
        mask.putpalette(random.bytes(3 * objects))
        mask.save(f"masks/{5 * frame:05}.png")
        expected[frame] = mask.resize((504, 504), Image.NEAREST)
    Path("masked.json").write_text(json.dumps({"video": "frames", "mask": "masks"}))
    (clip,) = clips("masked.json", "--recipe=sam3 size=504").values()
    masks, present = DOCS["sam3_masks"](clip)
    assert clip["part_count"] == 5 and np.array_equal(masks, expected) and present.tolist() == [1, 1, 0, 1, 1]


if __name__ == "__main__":
    files = [Path(name).resolve() for name in sys.argv[1:]] or sorted((ROOT / "samples").iterdir())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("videos.json").write_text(json.dumps([str(file) for file in files]))
        for check in (
            check_qwen3,
            check_qwen,
            check_omni,
            check_ltx2,
            check_squares_and_wan,
            check_processors,
            check_masks,
        ):
            check("videos.json")
            print(check.__name__, "holds")
