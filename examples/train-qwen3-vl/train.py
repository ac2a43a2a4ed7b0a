"""Fine-tunes a Qwen3-VL on conversations in LLaVA's format, with the Trainer of transformers.

    pip install ./python ./python/engine torch torchvision transformers accelerate
    python examples/train-qwen3-vl/train.py out/qwen3-vl

It makes a tiny model with random weights, so it needs no download and runs on the CPU in under a minute. To train
a real one, give `train` that checkpoint's folder.
"""

import sys
from pathlib import Path

import tokenizers
import transformers

import framemill

HERE = Path(__file__).resolve().parent

MARKS = ["<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>", "<pad>"]
CHAT_TEMPLATE = (
    "{% for turn in messages %}<|im_start|>{{ turn.role + '\n' }}"
    "{% for part in turn.content %}"
    "{{ '<|vision_start|><|video_pad|><|vision_end|>' if part.type == 'video' else part.text }}"
    "{% endfor %}<|im_end|>{{ '\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>{{ 'assistant\n' }}{% endif %}"
)


def train(checkpoint: Path, folder: Path) -> None:
    framemill.run(
        input=HERE / "conversations.json",
        video_root=HERE.parents[1] / "samples",
        output=folder / "dataset",
        recipe=f"huggingface config='{checkpoint}' fps=1 max_pixels=100000",
    )
    rows = framemill.Dataset(folder / "dataset", per="row")
    processor = transformers.AutoProcessor.from_pretrained(checkpoint)
    trainer = transformers.Trainer(
        model=transformers.AutoModelForImageTextToText.from_pretrained(checkpoint),
        args=transformers.TrainingArguments(
            str(folder / "trained"),
            max_steps=20,
            learning_rate=0.01,
            per_device_train_batch_size=3,
            logging_steps=5,
            disable_tqdm=True,
            remove_unused_columns=False,  # Or the Trainer would take the pixels out of the items.
        ),
        train_dataset=rows,
        data_collator=framemill.Collator(processor),
    )
    trainer.train()
    first, *_, last = (entry["loss"] for entry in trainer.state.log_history if "loss" in entry)
    if not last < first:
        sys.exit(f"the loss went from {first} to {last}")

    question = framemill.model_inputs(processor, rows["pair"]).to(trainer.model.device)
    answer = trainer.model.generate(**question, max_new_tokens=12)[0, question["input_ids"].shape[1] :]
    print("Which of these zooms?", repr(processor.decode(answer)))


def make_tiny_checkpoint(folder: Path) -> None:
    letters = tokenizers.Tokenizer(tokenizers.models.BPE({chr(code): code for code in range(128)}, []))
    letters.decoder = tokenizers.decoders.Fuse()
    letters.add_special_tokens(MARKS)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=letters, eos_token="<|im_end|>", pad_token="<pad>"
    )
    videos = transformers.Qwen3VLVideoProcessor(
        size={"shortest_edge": 4096, "longest_edge": 25165824}, cap_pixels_per_frame=False
    )
    images = transformers.Qwen2VLImageProcessor(patch_size=16)
    transformers.Qwen3VLProcessor(images, tokenizer, videos, CHAT_TEMPLATE).save_pretrained(folder)

    width = {"hidden_size": 32, "intermediate_size": 64}
    config = transformers.Qwen3VLConfig(
        text_config=width
        | {"vocab_size": len(tokenizer), "num_hidden_layers": 2, "num_attention_heads": 2, "num_key_value_heads": 2}
        | {"head_dim": 16, "rope_parameters": {"rope_type": "default", "mrope_section": [4, 2, 2]}}
        | {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id},
        vision_config=width | {"depth": 2, "num_heads": 2, "out_hidden_size": 32, "deepstack_visual_indexes": [0]},
        vision_start_token_id=letters.token_to_id("<|vision_start|>"),
        vision_end_token_id=letters.token_to_id("<|vision_end|>"),
        image_token_id=letters.token_to_id("<|image_pad|>"),
        video_token_id=letters.token_to_id("<|video_pad|>"),
    )
    transformers.set_seed(0)
    transformers.Qwen3VLForConditionalGeneration(config).save_pretrained(folder)


def main(output: str = "out/qwen3-vl") -> None:
    folder = Path(output).resolve()
    make_tiny_checkpoint(folder / "checkpoint")
    train(folder / "checkpoint", folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
