"""Encode texts with Hugging Face tokenizers, the reference for the Go package.

Usage: python reference.py FOLDER < texts.json > expected.json

FOLDER holds tokenizer.json, or vocab.txt with tokenizer_config.json.
"""

import json
import sys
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
    return {
        "size": max(tokenizer.get_vocab().values()) + 1,
        "prefix": framed.ids[:first],
        "suffix": framed.ids[after:],
        "tokens": [tokens(tokenizer, text) for text in texts],
    }


if __name__ == "__main__":
    print(json.dumps(expected(load(Path(sys.argv[1])), json.load(sys.stdin.buffer))))
