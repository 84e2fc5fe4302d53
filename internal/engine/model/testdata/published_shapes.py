"""Reads {"Folder": ..., "Configs": {name: config}} and saves a random model of each config in Folder/name.

It writes for each the probes of a short sequence and of a full window.
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel


def probes(folder: Path, settings: dict[str, Any]) -> list[dict[str, Any]]:
    # Weights this large make attention sharp, so that a wrong distance shows.
    config = AutoConfig.for_model(**settings, initializer_range=0.04)
    model = AutoModel.from_config(config).eval()
    config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    results = []
    for length in (9, 512):
        ids = torch.randint(5, config.vocab_size, (1, length))
        with torch.no_grad():
            results.append({"IDs": ids[0].tolist(), "Hidden": model(ids).last_hidden_state.flatten().tolist()})
    return results


if __name__ == "__main__":
    torch.manual_seed(1)
    question = json.load(sys.stdin)
    configs = question["Configs"]
    json.dump({name: probes(Path(question["Folder"], name), configs[name]) for name in configs}, sys.stdout)
