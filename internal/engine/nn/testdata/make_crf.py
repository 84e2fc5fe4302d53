"""Writes crf.json: what pytorch-crf computes for two chains over some random sequences.

Run it from any folder.
"""

import json
from pathlib import Path
from typing import Any

import torch
from torchcrf import CRF

LENGTHS = [7, 1, 12, 3]
# O, B-X, I-X, B-Y and I-Y. Index 5 stands for the start and the end.
CLASSES, CHAINS = 5, 2
FORBIDDEN = [
    (before, inside) for inside in (2, 4) for before in range(CLASSES + 1) if before not in (inside - 1, inside)
]


def crf_of(square: Any) -> Any:
    """Returns a CRF whose parameters are parts of the square, with the usual -10000 for what is forbidden."""
    barriers = torch.zeros_like(square)
    for before, after in FORBIDDEN:
        barriers[before, after] = -10000
    scores = square + barriers
    crf = CRF(CLASSES)
    del crf.transitions, crf.start_transitions, crf.end_transitions
    crf.transitions, crf.start_transitions, crf.end_transitions = scores[:-1, :-1], scores[-1, :-1], scores[:-1, -1]
    return crf


def numbers(tensor: Any) -> list[float]:
    return [float(f"{value:.7g}") for value in tensor.flatten().tolist()]


def main() -> None:
    torch.manual_seed(1)
    torch.set_default_dtype(torch.float64)
    logits = (2 * torch.randn(sum(LENGTHS), CHAINS, CLASSES)).round(decimals=3).requires_grad_()
    squares = torch.randn(CHAINS, CLASSES + 1, CLASSES + 1).round(decimals=3).requires_grad_()
    weights = torch.tensor([1.0, 0.5, 0.25, 2.0])
    targets, best = torch.full((2, CHAINS, sum(LENGTHS)), -1)
    marginals = torch.zeros_like(logits)
    losses = torch.zeros(len(LENGTHS))
    for chain in range(CHAINS):
        crf = crf_of(squares[chain])
        for sequence, rows in enumerate(torch.arange(sum(LENGTHS)).split(LENGTHS)):
            words = rows[rows % 4 != chain + 2]  # the others are as a word's later tokens
            if len(words) == 0:
                continue
            emissions = logits[words, chain].unsqueeze(1)
            gold = torch.tensor(crf.decode(3 * torch.randn_like(emissions))[0])
            loss = -crf(emissions, gold.unsqueeze(1))
            losses[sequence] += loss
            targets[chain, words], best[chain, words] = gold, torch.tensor(crf.decode(emissions)[0])
            surplus = torch.autograd.grad(loss, emissions, retain_graph=True)[0].squeeze(1)
            marginals[words, chain] = surplus + torch.nn.functional.one_hot(gold, CLASSES)
    (losses * weights).sum().backward()
    results = {
        "Lengths": LENGTHS,
        "Logits": numbers(logits),
        "Transitions": numbers(squares),
        "Targets": targets.tolist(),
        "LossGrad": numbers(weights),
        "Losses": numbers(losses),
        "LogitGrad": numbers(logits.grad),
        "TransitionGrad": numbers(squares.grad),
        "Best": best.tolist(),
        "Marginals": numbers(marginals),
    }
    (Path(__file__).parent / "crf.json").write_text(json.dumps(results, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
