"""Write seqeval.json: random tag sequences with the scores that seqeval gives them.

Needs seqeval 1.2.2. Run it from anywhere.
"""

import json
import random
from pathlib import Path
from typing import Any

from seqeval import metrics, scheme

PREFIXES = {"IOB1": "BI", "IOB2": "BI", "IOBES": "BIES", "BILOU": "BILU"}
LABELS = ["SINTOMA", "FARMACO", "NON-SMALL"]
CASES_PER_MODE = 4

Sequences = list[list[str]]


def draw(rng: random.Random, prefixes: str) -> tuple[Sequences, Sequences]:
    """Return gold and predicted tags, many of them ill formed on purpose."""

    def tag(label: str) -> str:
        if rng.random() < 0.3:
            return "O"
        if rng.random() < 0.2:
            label = rng.choice(LABELS)
        return f"{rng.choice(prefixes)}-{label}"

    gold, predicted = [], []
    for _ in range(8):
        label = rng.choice(LABELS)
        tags = [tag(label) for _ in range(rng.randint(1, 9))]
        gold.append(tags)
        predicted.append([tag(label) if rng.random() < 0.25 else t for t in tags])
    return gold, predicted


def make_case(rng: random.Random, name: str, strict: bool) -> dict[str, Any]:
    gold, predicted = draw(rng, PREFIXES[name])
    mode = {"mode": "strict", "scheme": getattr(scheme, name)} if strict else {}
    report = metrics.classification_report(gold, predicted, output_dict=True, zero_division=0, **mode)
    return {
        "scheme": name,
        "strict": strict,
        "gold": [" ".join(tags) for tags in gold],
        "predicted": [" ".join(tags) for tags in predicted],
        "scores": {
            row: [float(values[key]) for key in ("precision", "recall", "f1-score")]
            for row, values in report.items()
            if row != "weighted avg"
        },
    }


def main() -> None:
    rng = random.Random(1)
    modes = [(name, True) for name in PREFIXES]
    # seqeval's default mode does not know BILOU's L and U.
    modes += [("IOB2", False), ("IOBES", False)]
    cases = [make_case(rng, *mode) for mode in modes for _ in range(CASES_PER_MODE)]
    lines = ",\n".join(json.dumps(case) for case in cases)
    Path(__file__).with_name("seqeval.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
