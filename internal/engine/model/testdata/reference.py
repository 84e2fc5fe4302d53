"""Reads {"Models": [...], "Texts": [...]} and writes each model's probes of the texts."""

import json
import sys
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer


def probes(name: str, texts: list[str]) -> list[dict[str, Any]]:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    results = []
    for text in texts:
        ids = tokenizer(text, truncation=True, max_length=512)["input_ids"]
        with torch.no_grad():
            hidden = model(torch.tensor([ids])).last_hidden_state
        results.append({"IDs": ids, "Hidden": hidden.flatten().tolist()})
    return results


if __name__ == "__main__":
    question = json.load(sys.stdin)
    json.dump({name: probes(name, question["Texts"]) for name in question["Models"]}, sys.stdout)
