"""Writes metric.json: pytorch-metric-learning's loss and gradient on a few batches."""

import json
from pathlib import Path
from typing import Any

import torch
from pytorch_metric_learning import losses, miners


def batch(classes: list[int], size: int, spread: float, margin: float) -> dict[str, Any]:
    labels = torch.tensor(classes)
    # A shared direction puts the negatives near enough to be mined.
    centres = torch.randn(max(classes) + 1, size) + torch.randn(size)
    rows = (centres[labels] + spread * torch.randn(len(classes), size)).round(decimals=3).double().requires_grad_()
    triplets = miners.TripletMarginMiner(margin=margin, type_of_triplets="all")(rows, labels)
    loss = losses.MultiSimilarityLoss(1, 60, 0.5)(rows, labels, triplets)
    loss.backward()
    return {
        "Classes": classes,
        "Margin": margin,
        "X": [round(x, 3) for x in rows.flatten().tolist()],
        "Loss": loss.item(),
        "Grad": [float(f"{g:.8g}") for g in rows.grad.flatten().tolist()],
    }


def main() -> None:
    torch.manual_seed(1)
    batches = [
        batch([i // 2 for i in range(12)], 9, 0.8, 0.2),
        batch([i // 2 % 11 for i in range(54)], 7, 0.4, 0.2),
        batch([0, 1, 0, 2, 1, 0, 3], 17, 3.0, 0.05),
    ]
    Path(__file__).with_name("metric.json").write_text(json.dumps(batches, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
