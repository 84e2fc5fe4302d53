"""Trains in PyTorch the tagger of `medspan train-ner -head plain -passage 0 -context 0`, and tags a test set.

It reads what `medspan convert -sentences` writes, so both sides have the same examples, and writes a mention TSV for
`medspan evaluate`. Batches are shuffled and padded, and a sentence is cut at the model's window, as in the Trainer of
transformers. With -epochs 0 it only tags, so that a tagger of medspan's can be decoded in the same way.
docs/reproducing.md has the commands.
"""

import argparse
import copy
import csv
import json
import random
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+|\S")
NO_TARGET = -100


class Mention(NamedTuple):
    start: int
    end: int
    label: str


@dataclass
class Unit:
    """The words that start in one token, and so take one tag."""

    start: int
    end: int
    token: int


@dataclass
class Sentence:
    document: str
    offset: int
    text: str
    ids: list[int]
    units: list[Unit]
    mentions: list[Mention]


def read(path: Path, tokenizer: Any, window: int) -> list[Sentence]:
    sentences = []
    with path.open(encoding="utf-8-sig") as lines:
        for doc in (json.loads(line) for line in lines if line.strip()):
            if "origin" not in doc:
                sys.exit(f"{path} holds whole documents: make it with medspan convert -sentences")
            encoded = tokenizer(doc["text"], truncation=True, max_length=window, return_offsets_mapping=True)
            mentions = [Mention(e["start"], e["end"], e["label"]) for e in doc.get("entities", [])]
            source, offset = doc["origin"]["id"], doc["origin"].get("offset", 0)
            if units := units_of(doc["text"], encoded["offset_mapping"]):
                sentences.append(Sentence(source, offset, doc["text"], encoded["input_ids"], units, mentions))
    return sentences


def units_of(text: str, tokens: list[tuple[int, int]]) -> list[Unit]:
    units: list[Unit] = []
    token = 0
    for word in WORD.finditer(text):
        while token < len(tokens) and tokens[token][1] <= word.start():
            token += 1
        if token == len(tokens) or tokens[token][0] >= word.end():
            continue
        if units and units[-1].token == token:
            units[-1].end = word.end()
        else:
            units.append(Unit(word.start(), word.end(), token))
    return units


def targets_of(sentence: Sentence, tags: list[str]) -> list[int]:
    """Gives each unit's first token an IOB2 tag. Of mentions that overlap, the longer stays."""
    names = ["O"] * len(sentence.units)
    for mention in sorted(sentence.mentions, key=lambda m: m.start - m.end):
        inside = [i for i, unit in enumerate(sentence.units) if unit.start < mention.end and mention.start < unit.end]
        if all(names[i] == "O" for i in inside):
            for i in inside:
                names[i] = ("B-" if i == inside[0] else "I-") + mention.label
    targets = [NO_TARGET] * len(sentence.ids)
    for unit, name in zip(sentence.units, names, strict=True):
        targets[unit.token] = tags.index(name)
    return targets


def decode(sentence: Sentence, names: list[str]) -> list[Mention]:
    """Reads the tags of the tokens as conlleval does: one that cannot continue a mention begins one."""
    chunks: list[tuple[str, list[Unit]]] = []
    previous = "O"
    for unit in sentence.units:
        name = names[unit.token]
        if name.startswith("I-") and name[2:] == previous[2:]:
            chunks[-1][1].append(unit)
        elif name != "O":
            chunks.append((name[2:], [unit]))
        previous = name
    mentions = []
    for label, units in chunks:
        end = units[-1].end
        while end - 1 > units[-1].start and sentence.text[end - 1] in ".,;:!?":  # of the token ")." only ")" stays
            end -= 1
        mentions.append(Mention(units[0].start, end, label))
    return mentions


def padded(rows: list[list[int]], filler: int) -> Any:
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


def inputs(model: Any, batch: list[Sentence]) -> dict[str, Any]:
    return {
        "input_ids": padded([s.ids for s in batch], model.config.pad_token_id),
        "attention_mask": padded([[1] * len(s.ids) for s in batch], 0),
    }


def tag(model: Any, sentences: list[Sentence], tags: list[str]) -> list[tuple[Sentence, list[Mention]]]:
    model.eval()
    by_length, size, tagged = sorted(sentences, key=lambda s: len(s.ids)), 16, []
    with torch.inference_mode():
        for first in range(0, len(by_length), size):
            batch = by_length[first : first + size]
            for sentence, classes in zip(batch, model(**inputs(model, batch)).logits.argmax(-1).tolist(), strict=True):
                tagged.append((sentence, decode(sentence, [tags[c] for c in classes])))
    return tagged


def f1(tagged: list[tuple[Sentence, list[Mention]]]) -> float:
    correct = sum(len(set(found) & set(sentence.mentions)) for sentence, found in tagged)
    return 2 * correct / max(1, sum(len(found) + len(sentence.mentions) for sentence, found in tagged))


def train(model: Any, training: list[Sentence], dev: list[Sentence], tags: list[str], args: argparse.Namespace) -> None:
    """Leaves the model with the weights of the epoch that scored best on dev."""
    groups = [
        {"params": [p for p in model.parameters() if p.ndim > 1], "weight_decay": args.weight_decay},
        {"params": [p for p in model.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, lr=args.lr, fused=True)
    firsts = range(0, len(training), args.batch)
    steps = args.epochs * len(firsts)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, round(args.warmup * steps), steps)
    tokens, seconds, best, kept = sum(len(s.ids) for s in training), 0.0, -1.0, None
    for epoch in range(1, args.epochs + 1):
        model.train()
        random.shuffle(training)
        start, losses = time.perf_counter(), 0.0
        for first in firsts:
            batch = training[first : first + args.batch]
            loss = model(**inputs(model, batch), labels=padded([targets_of(s, tags) for s in batch], NO_TARGET)).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses += loss.item()
        took = time.perf_counter() - start
        seconds, score = seconds + took, f1(tag(model, dev, tags))
        print(
            f"epoch {epoch}: loss {losses / len(firsts):.4f}, {tokens / took:.0f} tokens/s, dev score {score:.4f}",
            flush=True,
        )
        if score > best:
            best, kept = score, copy.deepcopy(model.state_dict())
    model.load_state_dict(kept)
    print(f"{steps} steps over {args.epochs * tokens} tokens took {seconds:.0f} s, without the dev scoring")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-model", required=True)
    for name in ("-train", "-dev", "-test", "-o"):
        parser.add_argument(name, type=Path, required=True)
    defaults = {"epochs": 5, "batch": 16, "lr": 1e-4, "warmup": 0.1, "weight-decay": 0.01, "seed": 1}
    for name, value in (defaults | {"threads": torch.get_num_threads()}).items():
        parser.add_argument("-" + name, type=type(value), default=value)
    args = parser.parse_args()

    transformers.logging.set_verbosity_error()
    transformers.set_seed(args.seed)
    torch.set_num_threads(args.threads)
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.model)
    window = transformers.AutoConfig.from_pretrained(args.model).max_position_embeddings - 2  # RoBERTa skips two
    training, dev, test = (read(path, tokenizer, window) for path in (args.train, args.dev, args.test))
    labels = sorted({mention.label for sentence in training for mention in sentence.mentions})
    tags = ["O"] + [prefix + label for label in labels for prefix in ("B-", "I-")]
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        args.model, num_labels=len(tags), ignore_mismatched_sizes=True
    )
    with args.o.open("w", encoding="utf-8", newline="") as file:  # opened first, so that a bad path costs no training
        if args.epochs:
            train(model, training, dev, tags, args)
        else:
            tags = [name for _, name in sorted(model.config.id2label.items())]
        table = csv.writer(file, delimiter="\t", lineterminator="\n")
        table.writerow(["filename", "label", "start_span", "end_span", "text"])
        for s, found in tag(model, test, tags):
            table.writerows(
                [s.document, m.label, s.offset + m.start, s.offset + m.end, s.text[m.start : m.end]] for m in found
            )


if __name__ == "__main__":
    main()
