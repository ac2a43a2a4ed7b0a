"""Batches for `transformers.Trainer`."""

from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import Any

from ._chat import Message, messages_of
from ._errors import UsageError
from ._inputs import Item, model_inputs, takes_text, videos_of

_IGNORED = -100
_HEADER_TOKENS = 2


class Collator:
    """A `data_collator` that makes a model's inputs of some items, with `labels`.

    A language model learns the answers of each item's conversation, and a classifier its `label_index`.

    Args:
        processor: As for `model_inputs`, and so are the options.
    """

    def __init__(self, processor: Any, **options: Any) -> None:
        self._processor, self._options = processor, options
        self._takes_text = takes_text(processor)

    def __call__(self, items: Sequence[Item]) -> Any:
        import torch

        if not self._takes_text:
            inputs = model_inputs(self._processor, items, **self._options)
            inputs["labels"] = torch.tensor(list(map(_class_of, items)))
            return inputs
        videos = [len(videos_of(item)) for item in items]
        talks = list(map(messages_of, items, videos))
        texts = list(map(self._text, talks))
        inputs = model_inputs(self._processor, items, texts, **self._options)
        inputs["labels"] = torch.full_like(inputs["input_ids"], _IGNORED)
        for item, talk, text, tokens, labels in zip(
            items, talks, texts, inputs["input_ids"], inputs["labels"], strict=True
        ):
            for answer in self._answers(item, talk, text, tokens.tolist()):
                labels[answer] = tokens[answer]
        return inputs

    def _text(self, messages: list[Message], **options: Any) -> str:
        return str(self._processor.apply_chat_template(messages, tokenize=False, **options))

    def _answers(self, item: Item, talk: list[Message], text: str, tokens: list[int]) -> Iterator[slice]:
        """Yields where the answers are among tokens in which the processor has spelled the videos out."""
        tokenizer = self._processor.tokenizer
        plain = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        ids, offsets, marks = plain["input_ids"], plain["offset_mapping"], tokenizer.added_tokens_decoder
        spans = [self._span(talk, at, text) for at, turn in enumerate(talk) if turn["role"] == "assistant"]
        if not spans:
            raise UsageError(f"the conversation of {item['id']} has no answer to learn")
        # As letters, runs of tokens can be searched for.
        rest = "".join(map(chr, tokens))
        for start, end in reversed(spans):
            first = sum(stop <= start for _, stop in offsets)
            after = sum(begin < end for begin, _ in offsets)
            after += after < len(ids) and ids[after] in marks  # The model has to learn to end its turn.
            found = rest.rfind("".join(map(chr, ids[first - _HEADER_TOKENS : after])))
            if found < 0:
                raise UsageError(f"an answer of {item['id']} is cut short or has a video in it, so it cannot be learnt")
            yield slice(found + _HEADER_TOKENS, found + _HEADER_TOKENS + after - first)
            rest = rest[: found + _HEADER_TOKENS]

    def _span(self, talk: list[Message], turn: int, text: str) -> tuple[int, int]:
        """Returns where an answer is in the text. Templates may drop the thoughts that it starts with."""
        start = len(commonprefix([text, self._text(talk[:turn], add_generation_prompt=True)]))
        said = "".join(part.get("text", "") for part in talk[turn]["content"]).rpartition("</think>")[2].strip()
        found = text.find(said, start) if said else -1
        if found < 0:  # Such as a call of a tool.
            return start, len(commonprefix([text, self._text(talk[: turn + 1]).rstrip()]))
        return start, found + len(said)


def _class_of(item: Item) -> int:
    if item["label_index"] is None:
        raise UsageError(f"{item['id']} has no label_index; give the job labels, and a --labelMap for their names")
    return int(item["label_index"])
