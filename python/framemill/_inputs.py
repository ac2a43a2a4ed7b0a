"""From items to the inputs of a model of `transformers`, which is imported only when it is needed."""

import inspect
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from ._chat import Conversation, conversation_of
from ._errors import UsageError

Item = Mapping[str, Any]

_BY_TOKEN = ("input_ids", "attention_mask", "mm_token_type_ids")


def model_inputs(
    processor: Any, items: Item | Sequence[Item], text: str | Sequence[str] | None = None, **options: Any
) -> Any:
    """Returns a batch of inputs for a model, which is told each frame's time. Nothing is sampled or resized again.

    Args:
        processor: The model's `AutoProcessor`, or its `AutoVideoProcessor` if it takes no text.
        items: One item or several, with `pixels` as bytes.
        text: What `apply_chat_template` made, for all items or for each. By default it is each item's own
            conversation, up to its last question.
        options: Go to the processor.
    """
    batch = [items] if isinstance(items, Mapping) else list(items)
    videos = list(map(videos_of, batch))
    options = {"return_tensors": "pt"} | options
    if not takes_text(processor):
        clips = [clip for own in videos for clip in own]
        return processor(videos=list(map(_frames, clips)), **_as_stored(clips), **options)
    if text is None:
        talks = list(map(conversation_of, batch, map(len, videos)))
        text, options = [_question(processor, talk) for talk in talks], images_of(talks) | options
    texts = [text] * len(batch) if isinstance(text, str) else list(text)
    if len(texts) != len(batch):
        raise UsageError(f"there are {len(texts)} texts for {len(batch)} items; give one, or one for each")
    start = processor.tokenizer.bos_token
    options = {"padding": len(batch) > 1, "add_special_tokens": not (start and texts[0].startswith(start))} | options
    if "Omni" in type(processor).__name__:
        return _omni_inputs(processor, texts, videos, options)
    frames = [list(map(_frames, own)) for own in videos]
    if "videos" not in inspect.signature(processor.__call__).parameters:  # InstructBLIP calls them images.
        return processor(text=texts, images=frames, **options)
    as_stored = _as_stored([clip for own in videos for clip in own])
    return processor(text=texts, videos=frames, videos_kwargs=as_stored | options.pop("videos_kwargs", {}), **options)


def takes_text(processor: Any) -> bool:
    if hasattr(processor, "video_processor") or hasattr(processor, "sample_frames"):
        return hasattr(processor, "tokenizer")
    raise UsageError(f"a {type(processor).__name__} takes no videos; load it with AutoVideoProcessor")


def videos_of(item: Item) -> Sequence[Item]:
    if "videos" not in item and "pixels" not in item:
        raise UsageError("an item has lost its pixels; give TrainingArguments remove_unused_columns=False")
    videos: Sequence[Item] = item.get("videos", [item])
    return videos


def images_of(talks: list[Conversation]) -> dict[str, Any]:
    """Returns the processor's option for the images of some conversations, which it loads itself."""
    images = [talk.images for talk in talks]
    # Some processors need a list for each text, and others stop at an empty one.
    return {"images": images if all(images) else list(chain(*images))} if any(images) else {}


def _question(processor: Any, talk: Conversation) -> str:
    messages = list(talk.messages)
    while messages[-1]["role"] == "assistant":
        messages.pop()
    return str(processor.apply_chat_template(messages, tokenize=False, add_generation_prompt=True))


def _frames(clip: Item) -> Any:
    import torch

    pixels = torch.as_tensor(np.ascontiguousarray(clip["pixels"]))
    if pixels.dtype != torch.uint8:
        raise UsageError(
            f"{clip['id']} has pixels of {pixels.dtype}, which the processor would normalise again; store uint8"
        )
    # A transform may have turned the axes since they were stored.
    is_last = pixels.shape[-1] == 3 and (pixels.shape[1] != 3 or clip["layout"] == "THWC")
    return pixels.permute(0, 3, 1, 2) if is_last else pixels


def _rate(clip: Item) -> float:
    return float(clip["sample_fps"] or 1)  # A single frame has none.


def _as_stored(clips: Sequence[Item]) -> dict[str, Any]:
    from transformers.video_utils import VideoMetadata

    def timing(clip: Item) -> Any:
        times = list(clip["model_timestamps"])
        if len(times) != len(clip["pixels"]):
            raise UsageError(f"{clip['id']} has other frames than times; cut both, or use window=")
        seconds: Any = len(times) / _rate(clip)
        # A processor divides frame numbers by the rate, so at a rate of 1 they are seconds.
        return VideoMetadata(seconds, fps=1, duration=round(seconds, 4), frames_indices=times)

    untouched = dict.fromkeys(["do_sample_frames", "do_resize", "do_center_crop"], False)
    return untouched | {"input_data_format": "channels_first", "video_metadata": list(map(timing, clips))}


def _omni_inputs(processor: Any, texts: list[str], videos: list[Sequence[Item]], options: dict[str, Any]) -> Any:
    """Qwen-Omni's processors take one rate a call, so each item gets a call of its own."""
    hears = any(np.size(clip.get("audio", ())) for own in videos for clip in own)
    images = chain(*(one if isinstance(one, list) else [one] for one in options.pop("images", ())))
    each = []
    for text, own in zip(texts, videos, strict=True):
        if max(map(_rate, own)) > 1.1 * min(map(_rate, own)):
            raise UsageError(f"Qwen-Omni takes one rate for {own[0]['id']} and its row's other videos; sample by fps")
        audio = [_sound(clip, processor.feature_extractor.sampling_rate) for clip in own] if hears else None
        settings = _as_stored(own) | {"fps": _rate(own[0]), "use_audio_in_video": hears}
        options["images"] = list(islice(images, text.count(processor.image_token))) or None
        each.append(
            processor(text=[text], videos=list(map(_frames, own)), audio=audio, videos_kwargs=settings, **options)
        )
    pad = processor.tokenizer.pad_token_id
    keys = dict.fromkeys(chain(*each))
    joined = {key: _joined([one[key] for one in each if key in one], key, pad) for key in keys}
    return type(each[0])(joined | {"use_audio_in_video": hears})


def _sound(clip: Item, rate: int) -> Any:
    if clip["audio_rate"] != rate:
        raise UsageError(f"the model hears {rate} samples a second; make the dataset with --audio='rate={rate}'")
    sound = np.asarray(clip["audio"])
    return sound.mean(axis=0) if sound.size else np.zeros(round(rate * len(clip["pixels"]) / _rate(clip)), np.float32)


def _joined(tensors: list[Any], key: str, pad_token: int) -> Any:
    """Pads tokens on the left, as those processors do, and sound on the right."""
    import torch

    if tensors[0].ndim > 1:
        lacking = [max(tensor.shape[-1] for tensor in tensors) - tensor.shape[-1] for tensor in tensors]
        margins = [(count, 0) if key in _BY_TOKEN else (0, count) for count in lacking]
        value = pad_token if key == "input_ids" else 0
        tensors = [torch.nn.functional.pad(*pair, value=value) for pair in zip(tensors, margins, strict=True)]
    return torch.cat(tensors)
