"""Times medspan beside PyTorch on a GPU, with random BERT-base weights: compare.py WORKER [float32|tf32]..."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers

VOCABULARY, TAGS, ROUNDS = 28996, 3, 3
Sequences = list[list[int]]


@dataclass
class Work:
    name: str
    sequences: Sequences
    # PyTorch takes its best of these. A training batch is the same on both sides.
    batch_sizes: list[int]
    trains: bool = False


def all_work() -> list[Work]:
    draw = random.Random(1)

    def sequences(lengths: list[int]) -> Sequences:
        return [[draw.randrange(5, VOCABULARY) for _ in range(length)] for length in lengths]

    sentences = sequences([min(256, max(4, round(draw.lognormvariate(3.6, 0.6)))) for _ in range(6144)])
    return [
        Work("Tagging sentences", sentences, [64, 128, 256, 512]),
        Work("Tagging windows of 512", sequences([512] * 256), [16, 32, 64, 128]),
        Work("Training, batch 16", sentences[:960], [16], trains=True),
        Work("Training, batch 256", sentences[:3072], [256], trains=True),
    ]


def write_model(folder: Path) -> Any:
    config = transformers.BertConfig(vocab_size=VOCABULARY, id2label={0: "O", 1: "B-X", 2: "I-X"})
    model = transformers.BertForTokenClassification(config)
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n")
    return model.cuda()


def sorted_batches(sequences: Sequences, size: int) -> list[dict[str, Any]]:
    """Pads the batches and puts them on the GPU, which is not timed."""
    ordered = [torch.tensor(ids) for ids in sorted(sequences, key=len)]
    batches = []
    for start in range(0, len(ordered), size):
        ids = torch.nn.utils.rnn.pad_sequence(ordered[start : start + size], batch_first=True).cuda()
        batches.append({"input_ids": ids, "attention_mask": None if ids.all() else ids != 0})
    return batches


def tag(model: Any, batches: list[dict[str, Any]]) -> None:
    model.eval()
    with torch.inference_mode():
        for logits in [model(**batch).logits for batch in batches]:
            logits.cpu()


def train(model: Any, optimizer: Any, batches: list[dict[str, Any]]) -> None:
    model.train()
    for batch in batches:
        ids = batch["input_ids"]
        model(**batch, labels=torch.where(ids != 0, ids % TAGS, -100)).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()


def seconds(job: Callable[[], None]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    job()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def compare(work: Work, model: Any, worker: "subprocess.Popen[str]") -> str:
    def ours() -> float:
        assert worker.stdin and worker.stdout
        job = {"Sequences": work.sequences, "Batch": work.batch_sizes[0] if work.trains else 0}
        print(json.dumps(job), file=worker.stdin, flush=True)
        return float(worker.stdout.readline())

    step = (
        partial(train, model, torch.optim.AdamW(model.parameters(), 5e-5, fused=True))
        if work.trains
        else partial(tag, model)
    )
    jobs = {size: partial(step, sorted_batches(work.sequences, size)) for size in work.batch_sizes}
    best = min(jobs, key=lambda size: min(seconds(jobs[size]) for _ in range(1 if work.trains else 2)))
    ours()  # to warm up, as the search did for PyTorch
    rounds = [(seconds(jobs[best]), ours()) for _ in range(ROUNDS)]
    theirs, mine = (sum(map(len, work.sequences)) / statistics.median(times) for times in zip(*rounds, strict=True))
    target = 0.8 if work.trains else 1.0
    verdict = "" if mine / theirs >= target else f", short of {target}"
    return f"{best} | {theirs:,.0f} | {mine:,.0f} | {mine / theirs:.2f}{verdict}"


def main(program: str, precisions: list[str]) -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, transformers {transformers.__version__}\n")
    print(
        "| Work | Precision | PyTorch's batch | PyTorch, tokens/s | medspan, tokens/s | Ratio |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        model = write_model(Path(folder))
        for precision in precisions:
            tf32 = {"float32": False, "tf32": True}[precision]
            torch.set_float32_matmul_precision("high" if tf32 else "highest")
            command = [program, f"-tf32={tf32}", folder]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
                for work in all_work():
                    print(f"| {work.name} | {precision} | {compare(work, model, worker)} |", flush=True)


if __name__ == "__main__":
    transformers.logging.disable_progress_bar()
    main(sys.argv[1], sys.argv[2:] or ["float32", "tf32"])
