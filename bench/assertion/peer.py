"""medspaCy's side of the benchmark. It prints the seconds of its fastest round.

It reads the documents, with their entities, as JSONL on standard input.
"""

import json
import sys
import time
from typing import Any

import medspacy
from loguru import logger
from spacy.util import filter_spans

logger.disable("PyRuSH")  # it would log every token


def assess(nlp: Any, documents: list[dict[str, Any]]) -> int:
    """Cuts the texts into words and sentences, runs ConText, and counts the negated entities."""
    negated = 0
    for document in documents:
        doc = nlp.make_doc(document["text"])
        entities = document.get("entities", [])
        spans = [doc.char_span(e["start"], e["end"], "X", alignment_mode="expand") for e in entities]
        doc.ents = filter_spans([span for span in spans if span is not None])
        negated += sum(entity._.is_negated for entity in nlp(doc).ents)
    return negated


def main(rounds: int) -> None:
    nlp = medspacy.load(medspacy_enable=["medspacy_pyrush", "medspacy_context"])
    documents = [json.loads(line) for line in sys.stdin]
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        negated = assess(nlp, documents)
        times.append(time.perf_counter() - start)
    print(min(times), negated)


main(int(sys.argv[1]))
