"""Encode texts with Hugging Face tokenizers, the reference for the Go package.

Usage: python reference.py FOLDER [--speed] < texts.json > expected.json

FOLDER holds tokenizer.json, or vocab.txt with tokenizer_config.json.
"""

import json
import os
import sys
import time
from itertools import accumulate
from pathlib import Path
from typing import Any

from tokenizers import BertWordPieceTokenizer, Tokenizer


def load(folder: Path) -> Tokenizer:
    if (folder / "tokenizer.json").exists():
        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    config = json.loads((folder / "tokenizer_config.json").read_bytes())
    bert = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=config["do_lower_case"])
    return Tokenizer.from_str(bert.to_str())


def tokens(tokenizer: Tokenizer, text: str) -> list[tuple[int, int, int]]:
    """Return each token's id, start and end, with the offsets in bytes."""
    byte_at = [0, *accumulate(len(char.encode()) for char in text)]
    encoding = tokenizer.encode(text, add_special_tokens=False)
    return [
        (token, byte_at[start], byte_at[end])
        for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
    ]


def expected(tokenizer: Tokenizer, texts: list[str]) -> dict[str, Any]:
    tokenizer.no_truncation()
    tokenizer.no_padding()
    framed = tokenizer.encode("a")
    first = framed.sequence_ids.index(0)
    after = first + framed.sequence_ids.count(0)
    added = [i for i, token in tokenizer.get_added_tokens_decoder().items() if not token.special]
    return {
        "size": max(*tokenizer.get_vocab(with_added_tokens=False).values(), *added, *framed.ids) + 1,
        "prefix": framed.ids[:first],
        "suffix": framed.ids[after:],
        "tokens": [tokens(tokenizer, text) for text in texts],
    }


def speed(tokenizer: Tokenizer, texts: list[str]) -> float:
    """Return MB/s on one thread, in the best of three rounds. Later ones find the words cached."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    tokenizer.no_truncation()
    tokenizer.no_padding()
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        for text in texts:
            tokenizer.encode(text, add_special_tokens=False)
        seconds.append(time.perf_counter() - start)
    return sum(len(text.encode()) for text in texts) / min(seconds) / 1e6


if __name__ == "__main__":
    answer = speed if "--speed" in sys.argv else expected
    print(json.dumps(answer(load(Path(sys.argv[1])), json.load(sys.stdin.buffer))))
