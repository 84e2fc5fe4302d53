"""PyTorch's side of the benchmark. worker.go describes what it reads and writes."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import torch
import transformers

Step = Callable[[Any], None]


def tagging(name: str) -> Step:
    model = transformers.AutoModelForTokenClassification.from_pretrained(name).eval()

    def step(batch: Any) -> None:
        with torch.inference_mode():
            model(**batch).logits.argmax(-1)

    return step


def training(name: str) -> Step:
    model = transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=3).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-5, weight_decay=0.01, fused=True)

    def step(batch: Any) -> None:
        labels = (batch["input_ids"] % 3).masked_fill(batch["attention_mask"] == 0, -100)
        model(**batch, labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    return step


def main() -> None:
    transformers.logging.set_verbosity_error()
    job = json.loads(sys.stdin.readline())
    torch.set_num_threads(job["Threads"])
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["Model"])
    step = {"tagging": tagging, "training": training}[job["Task"]](job["Model"])
    texts = sorted((sentence["text"] for sentence in job["Sentences"]), key=lambda text: len(tokenizer.encode(text)))

    def run(texts: list[str], size: int) -> None:
        batches = [
            tokenizer(texts[i : i + size], padding=True, return_tensors="pt") for i in range(0, len(texts), size)
        ]
        start = time.perf_counter()
        for batch in batches:
            step(batch)
        seconds = time.perf_counter() - start
        tokens = sum(int(batch["attention_mask"].sum()) for batch in batches)
        print(json.dumps({"Tokens": tokens, "Seconds": seconds}), flush=True)

    run(texts[:8], 4)
    for line in sys.stdin:
        run(texts, int(line))


if __name__ == "__main__":
    main()
