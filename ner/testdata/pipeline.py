"""Reads {"Model": ..., "Texts": [...]} and writes what the pipeline of transformers finds in each text."""

import json
import sys
from typing import Any

from transformers import pipeline


def mention(text: str, entity: dict[str, Any]) -> dict[str, Any]:
    start, end = entity["start"], entity["end"]
    return {"Start": start, "End": end, "Label": entity["entity_group"], "Text": text[start:end]}


if __name__ == "__main__":
    question = json.load(sys.stdin)
    tagger = pipeline("token-classification", question["Model"], aggregation_strategy="first", device="cpu")
    json.dump([[mention(text, entity) for entity in tagger(text)] for text in question["Texts"]], sys.stdout)
