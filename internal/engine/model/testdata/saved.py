"""Reads {folder: ids} and writes the output of each saved model, loaded as the class that its config names."""

import json
import sys

import torch
import transformers


def output(folder: str, ids: list[int]) -> list[float]:
    model_class = getattr(transformers, transformers.AutoConfig.from_pretrained(folder).architectures[0])
    model, report = model_class.from_pretrained(folder, output_loading_info=True)
    missing = [key for key in report["missing_keys"] if not key.startswith("pooler.")]
    assert not missing and not report["unexpected_keys"], (folder, report)
    with torch.no_grad():
        return list(model(torch.tensor([ids]))[0].flatten().tolist())


if __name__ == "__main__":
    json.dump({folder: output(folder, ids) for folder, ids in json.load(sys.stdin).items()}, sys.stdout)
