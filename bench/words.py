"""Compares ways to cut a text into words for BPE and Unigram taggers from elsewhere: words.py NCBI-DISEASE FOLDER.

It trains small taggers in the ways that people do, keeps them in FOLDER, and prints their strict F1 on the short
sentences of the development set, for each way of reading.
"""

import math
import random
import re
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

Span = tuple[int, int]
Sentence = tuple[str, list[Span]]
# A unit is a span that takes one tag, and the log probabilities of the tags.
Unit = tuple[Span, list[float]]

TAGS = ["O", "B-Disease", "I-Disease"]
OUTSIDE, BEGIN, INSIDE, IGNORED = 0, 1, 2, -100
WORDS, COMPOUNDS, FIELDS = r"[^\W_]+|\S", r"\w+(?:[-./]\w+)*|\S", r"\S+"
LONGEST, BATCH, MAX_DOUBT = 180, 16, 0.1


@dataclass
class Encoder:
    name: str
    layers: int
    rate: float
    longest: int  # of the training sentences, in characters


@dataclass
class Way:
    """A way to train. Without words, each token is labelled by its own offsets."""

    words: str | None
    is_split_into_words: bool
    repeat_tag: bool = False


ENCODERS = {
    "unigram": Encoder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 3, 4e-4, LONGEST),
    "bpe": Encoder("FacebookAI/roberta-base", 2, 3e-4, 115),
}
WAYS = {
    "split": Way(WORDS, True),
    "split-compounds": Way(COMPOUNDS, True, repeat_tag=True),
    "running-first": Way(FIELDS, False),
    "running-all": Way(None, False),
}
IOB1 = {"unigram-split", "bpe-running-all"}


def read_sentences(path: Path) -> list[Sentence]:
    """Returns the short sentences of a PubTator file, less those that cut a mention."""
    sentences = []
    for record in path.read_text().strip().split("\n\n"):
        title, abstract, *rows = record.strip().split("\n")
        text = title.split("|", 2)[2] + " " + abstract.split("|", 2)[2]
        mentions = [(int(row.split("\t")[1]), int(row.split("\t")[2])) for row in rows]
        for match in re.finditer(r"\S.*?(?:\.(?= [A-Z])|$)", text):
            start, end = match.span()
            own = sorted((a - start, b - start) for a, b in mentions if a < end and b > start)
            if end - start <= LONGEST and all(a >= 0 and b <= end - start for a, b in own):
                sentences.append((match[0], own))
    return sentences


def cut(text: str, pattern: str) -> list[Span]:
    return [match.span() for match in re.finditer(pattern, text)]


def tags_of(spans: list[Span], mentions: list[Span], iob1: bool) -> list[int]:
    tags, previous = [], None
    for start, end in spans:
        mention = next((m for m in mentions if m[0] < max(end, start + 1) and m[1] > start), None)
        begins = mention != previous and not (iob1 and previous is None)
        tags.append(OUTSIDE if mention is None else BEGIN if begins else INSIDE)
        previous = mention
    return tags


def example(tokenizer: Any, sentence: Sentence, way: Way, iob1: bool) -> dict[str, list[int]]:
    text, mentions = sentence
    if way.words is None:
        encoded = tokenizer(text, return_offsets_mapping=True)
        labels = [IGNORED, *tags_of(encoded["offset_mapping"][1:-1], mentions, iob1), IGNORED]
        return {"input_ids": encoded["input_ids"], "labels": labels}
    words = cut(text, way.words)
    if way.is_split_into_words:
        encoded = tokenizer([text[a:b] for a, b in words], is_split_into_words=True)
        owners = encoded.word_ids()[1:-1]
    else:
        encoded = tokenizer(text, return_offsets_mapping=True)
        owners = [sum(end <= start for _, end in words[:-1]) for start, _ in encoded["offset_mapping"][1:-1]]
    tags = tags_of(words, mentions, iob1)
    labels = [tags[w] if way.repeat_tag or i == 0 or owners[i - 1] != w else IGNORED for i, w in enumerate(owners)]
    return {"input_ids": encoded["input_ids"], "labels": [IGNORED, *labels, IGNORED]}


def train(encoder: Encoder, way: Way, iob1: bool, sentences: list[Sentence], folder: Path) -> None:
    """Trains the first layers for one epoch, on the sentences with a mention and a fifth of the others."""
    transformers.set_seed(1)
    spaced = {"add_prefix_space": True} if way.is_split_into_words and "roberta" in encoder.name else {}
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder.name, **spaced)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        encoder.name, num_hidden_layers=encoder.layers, id2label=dict(enumerate(TAGS))
    ).train()
    model.base_model.embeddings.requires_grad_(False)

    sentences = [s for s in sentences if len(s[0]) <= encoder.longest]
    examples = [example(tokenizer, s, way, iob1) for s in sentences if s[1] or random.random() < 0.2]
    examples.sort(key=lambda e: len(e["input_ids"]))
    batches = [examples[i : i + BATCH] for i in range(0, len(examples), BATCH)]
    random.shuffle(batches)
    collate = transformers.DataCollatorForTokenClassification(tokenizer)
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], encoder.rate, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
    for batch in batches:
        model(**collate(batch)).loss.backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def tag_tokens(tagger: Any, texts: list[str]) -> list[list[Unit]]:
    """Returns the tokens of each text."""
    tokens: list[list[Unit]] = [[] for _ in texts]
    order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
    for first in range(0, len(order), BATCH):
        chosen = order[first : first + BATCH]
        batch = tagger.tokenizer([texts[i] for i in chosen], padding=True, return_offsets_mapping=True)
        with torch.inference_mode():
            logits = tagger.model(torch.tensor(batch["input_ids"]), torch.tensor(batch["attention_mask"])).logits
        for i, spans, rows in zip(chosen, batch["offset_mapping"], logits.log_softmax(-1).tolist(), strict=True):
            tokens[i] = [(span, row) for span, row in zip(spans, rows, strict=True) if span[1] > 0]
    return tokens


def first_tokens(words: list[Span], tokenized: list[Span], tokens: list[Unit]) -> list[Unit]:
    """Gives each word its first token's scores. tokenized are the words' spans in the text that was tokenised."""
    units: list[Unit] = []
    for word, (start, _) in zip(words, tokenized, strict=True):
        row = next(row for span, row in tokens if span[1] > start)
        if units and units[-1][1] is row:  # words that start in one token share it
            word = (units.pop()[0][0], word[1])
        units.append((word, row))
    return units


def join_compounds(text: str, units: list[Unit]) -> list[Unit]:
    """Makes one unit of a compound's parts, until the tagger is sure that they differ. medspan reads so."""
    inner = {i for start, end in cut(text, r"[^\W_]\S*[^\W_]") for i in range(start + 1, end)}
    joined: list[Unit] = []
    parted = False
    for (start, end), row in units:
        if start in inner:
            (first, _), earlier = joined[-1]
            outside = math.exp(row[OUTSIDE])
            parted = parted or (outside if earlier[OUTSIDE] == max(earlier) else 1 - outside) < MAX_DOUBT
            if not parted:
                joined[-1] = ((first, end), earlier)
                continue
        else:
            parted = False
        joined.append(((start, end), row))
    return joined


def decode(units: list[Unit], iob1: bool) -> list[Span]:
    """Returns the mentions on the likeliest valid path."""
    paths: list[tuple[float, list[int]]] = [(0.0, [OUTSIDE])]
    for _, row in units:
        best, best_open = max(paths), max(paths[BEGIN:], default=(-float("inf"), paths[0][1]))
        before = [best, best, best if iob1 else best_open]
        paths = [(score + row[tag], [*path, tag]) for tag, (score, path) in enumerate(before)]
    path = max(paths)[1]
    mentions: list[Span] = []
    for ((start, end), _), previous, tag in zip(units, path[:-1], path[1:], strict=True):
        repeated = tag == previous == BEGIN and mentions[-1][1] == start  # a B on each piece of a word
        if repeated or tag == INSIDE and previous != OUTSIDE:
            start = mentions.pop()[0]
        if tag != OUTSIDE:
            mentions.append((start, end))
    return mentions


def trim(text: str, mention: Span) -> Span:
    """Drops stops, and brackets that have no partner or hold the whole mention, from a mention's edges."""
    start, end = mention
    while start < end:
        inside = text[start:end]
        opened = inside.count("(") - inside.count(")")
        if inside[-1] in ".,;:!?" or inside[-1] == ")" and opened < 0:
            end -= 1
        elif inside[0] in " .,;:!?" or inside[0] == "(" and (opened > 0 or inside.find(")") == len(inside) - 1):
            start += 1
        else:
            break
    return start, end


def space_out(text: str) -> str:
    return " ".join(re.findall(WORDS, text))


def readings(tagger: Any, texts: list[str], iob1: bool) -> dict[str, list[list[Span]]]:
    """Returns the mentions of each text, for each way of reading."""
    running, spaced = tag_tokens(tagger, texts), tag_tokens(tagger, [space_out(text) for text in texts])
    found: dict[str, list[list[Span]]] = {}
    for text, running_tokens, spaced_tokens in zip(texts, running, spaced, strict=True):
        words, fields = cut(text, WORDS), cut(text, FIELDS)
        for name, units in {
            "running": first_tokens(words, words, running_tokens),
            "compounds joined": join_compounds(text, first_tokens(words, words, running_tokens)),
            "spaced out": first_tokens(words, cut(space_out(text), FIELDS), spaced_tokens),
            "cut at spaces": first_tokens(fields, fields, running_tokens),
        }.items():
            mentions = decode(units, iob1)
            trimmed = [trim(text, mention) for mention in mentions]
            found.setdefault(name, []).append(mentions)
            found.setdefault(name + ", trimmed", []).append([(a, b) for a, b in trimmed if a < b])
    return found


def pipeline_mentions(tagger: Any, texts: list[str]) -> list[list[Span]]:
    """Returns what the pipeline finds, less the space that a Unigram token's offsets begin with."""
    return [[(e["start"] + (text[e["start"]] == " "), e["end"]) for e in tagger(text)] for text in texts]


def f1(found: list[list[Span]], sentences: list[Sentence]) -> float:
    right = sum(len(set(spans) & set(gold)) for spans, (_, gold) in zip(found, sentences, strict=True))
    return 2 * right / (sum(map(len, found)) + sum(len(gold) for _, gold in sentences))


def main(corpus: Path, folder: Path) -> None:
    transformers.logging.set_verbosity_error()
    warnings.filterwarnings("ignore", "Tokenizer does not support real words")
    training, dev = (read_sentences(corpus / f"NCBI{split}set_corpus.txt") for split in ("train", "develop"))
    texts = [text for text, _ in dev]
    print(f"{len(dev)} sentences with {sum(len(gold) for _, gold in dev)} mentions")
    for kind, encoder in ENCODERS.items():
        for way_name, way in WAYS.items():
            name = f"{kind}-{way_name}"
            if not (folder / name).exists():
                train(encoder, way, name in IOB1, training, folder / name)
            tagger = transformers.pipeline(
                "token-classification", str(folder / name), aggregation_strategy="first", device="cpu"
            )
            found = {**readings(tagger, texts, name in IOB1), "pipeline": pipeline_mentions(tagger, texts)}
            print(name, *(f"{reading} {f1(spans, dev):.3f}" for reading, spans in found.items()), sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
