"""Senseval-2's verbs with a transformer's vectors and the nearest neighbour, as a user would script it.

python plain_neural.py ENCODER VERB,VERB TRAIN TEST KEY
"""

from collections.abc import Sequence
from typing import Any

import torch
from lexical_sample import Example, run
from sklearn.neighbors import KNeighborsClassifier
from transformers import AutoModel, AutoTokenizer

BATCH = 16


@torch.inference_mode()
def describe(name: str, examples: Sequence[Example]) -> list[Any]:
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    by_length = sorted(range(len(examples)), key=lambda number: len(examples[number].context))  # Spares padding.
    vectors: list[Any] = [None] * len(examples)
    for start in range(0, len(examples), BATCH):
        numbers = by_length[start : start + BATCH]
        contexts = [examples[number].context for number in numbers]
        pieces = tokenizer(contexts, padding=True, truncation=True, return_tensors="pt")
        for row, (number, states) in enumerate(zip(numbers, encoder(**pieces).last_hidden_state, strict=True)):
            vectors[number] = states[pieces.char_to_token(row, examples[number].offset) or 0].float().numpy().copy()
    return vectors


if __name__ == "__main__":
    run(describe, lambda: KNeighborsClassifier(1, metric="cosine"))
