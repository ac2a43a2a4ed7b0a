"""Batches for `transformers.Trainer`."""

from collections.abc import Iterator, Sequence
from functools import partial
from os.path import commonprefix
from typing import Any, NamedTuple

from ._chat import Message, conversation_of, name_of
from ._errors import UsageError
from ._inputs import Item, images_of, model_inputs, takes_text, videos_of

_IGNORED = -100
_HEADER_TOKENS = 2
_END = "\U0010fffd"  # For private use, so no text has it.


class _Prompt(NamedTuple):
    """A conversation's text, its tokens with one for each video, and where the answers are among those."""

    text: str
    ids: list[int]
    answers: list[range]


class Collator:
    """A `data_collator` that makes a model's inputs of some items, with `labels`.

    A language model learns the answers of each item's conversation, and a classifier its `label_index`.

    Args:
        processor: As for `model_inputs`, and so are the options.
    """

    def __init__(self, processor: Any, **options: Any) -> None:
        self._processor, self._options = processor, options
        self._takes_text = takes_text(processor)
        added = processor.tokenizer.added_tokens_decoder if self._takes_text else {}
        self._marks = {number: str(token) for number, token in added.items() if token.special}

    def __call__(self, items: Sequence[Item]) -> Any:
        import torch

        if not self._takes_text:
            inputs = model_inputs(self._processor, items, **self._options)
            inputs["labels"] = torch.tensor(list(map(_class_of, items)))
            return inputs
        talks = list(map(conversation_of, items, [len(videos_of(item)) for item in items]))
        prompts = [self._prompt(talk.messages) for talk in talks]
        options = images_of(talks) | self._options
        inputs = model_inputs(self._processor, items, [prompt.text for prompt in prompts], **options)
        inputs["labels"] = torch.full_like(inputs["input_ids"], _IGNORED)
        for item, prompt, tokens, labels in zip(items, prompts, inputs["input_ids"], inputs["labels"], strict=True):
            for answer in _find_answers(item, prompt, tokens.tolist()):
                labels[answer] = tokens[answer]
        return inputs

    def _text(self, messages: list[Message], **options: Any) -> str:
        return str(self._processor.apply_chat_template(messages, tokenize=False, **options))

    def _prompt(self, talk: list[Message]) -> _Prompt:
        tokenizer, text = self._processor.tokenizer, self._text(talk)
        ends = {at: self._end(talk, at, text) for at, turn in enumerate(talk) if turn["role"] == "assistant"}
        # Some templates leave it to the next turn to end an answer, and so would never teach a model to stop.
        if len(talk) - 1 in ends and not text.rstrip().endswith(tuple(self._marks.values())):
            text = text.rstrip() + (tokenizer.eos_token or "")
        tokenize = partial(tokenizer, add_special_tokens=False)
        plain = tokenize(text, return_offsets_mapping=True)
        ids, offsets, answers = plain["input_ids"], plain["offset_mapping"], []
        for at, end in ends.items():
            if talk[at].get("loss") is False:  # As ms-swift has it.
                continue
            first = len(commonprefix([ids, tokenize(self._text(talk[:at], add_generation_prompt=True))["input_ids"]]))
            after = sum(start < end for start, _ in offsets)
            # The mark that follows is how the model ends its turn.
            mark = next((n for n in range(after - 1, len(ids)) if ids[n] in self._marks), after - 1)
            is_next = not text[end : offsets[mark][0]].strip()
            answers.append(range(first, mark + 1 if is_next else after))
        return _Prompt(text, ids, answers)

    def _end(self, talk: list[Message], at: int, text: str) -> int:
        """Returns where an answer ends in the text. Templates rewrite answers, so a mark is sent through."""
        if talk[at].get("tool_calls"):
            return len(commonprefix([text, self._text(talk[: at + 1]).rstrip()]))
        said = "".join(part.get("text", "") for part in talk[at]["content"]).rstrip()
        marked = talk[at] | {"content": [{"type": "text", "text": said + _END}]}
        return len(commonprefix([text, self._text([*talk[:at], marked, *talk[at + 1 :]])]))


def _find_answers(item: Item, prompt: _Prompt, tokens: list[int]) -> Iterator[slice]:
    """Yields where the answers are among tokens in which the processor has spelled the videos out."""
    if not prompt.answers:
        raise UsageError(f"{name_of(item)} has no answer to learn; take it out of the manifest")
    rest = "".join(map(chr, tokens))  # As letters, runs of tokens can be searched for.
    for answer in reversed(prompt.answers):
        found = rest.rfind("".join(map(chr, prompt.ids[answer.start - _HEADER_TOKENS : answer.stop])))
        if found < 0:
            raise UsageError(f"{name_of(item)} has an answer that is cut short or has a video in it")
        rest = rest[: found + _HEADER_TOKENS]
        yield slice(len(rest), len(rest) + len(answer))


def _class_of(item: Item) -> int:
    if item["label_index"] is None:
        raise UsageError(f"{item['id']} has no label_index; give the job labels, and a --labelMap for their names")
    return int(item["label_index"])
