"""Train a small benepar model on NLTK's treebank sample, in the layout of the published ones.

python benchmarks/train_benepar.py FOLDER [--epochs N] [--sentences N]
"""

import argparse
import random
from dataclasses import dataclass
from pathlib import Path

import torch
from benepar import decode_chart, nkutil, parse_chart
from benepar.ptb_unescape import guess_space_after
from gold_trees import read_trees, treebank_folder
from nltk import Tree

BASE = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 16


@dataclass
class Example:
    words: list[str]
    space_after: list[bool]
    tree: Tree


def train(folder: Path, epochs: int, sentences: int | None) -> None:
    torch.manual_seed(0)
    gold = [tree for tree in read_trees(treebank_folder()) if len(tree.words) <= 45][:sentences]
    examples = [Example(tree.words, guess_space_after(tree.words), tree.plain) for tree in gold]
    settings = nkutil.HParams(
        use_chars_lstm=False, use_pretrained=True, pretrained_model=BASE, use_encoder=False, d_model=256,
        d_label_hidden=192, predict_tags=False, force_root_constituent=True,
    )  # fmt: skip
    labels = decode_chart.ChartDecoder.build_vocab([example.tree for example in examples])
    parser = parse_chart.ChartParser(None, labels, None, settings).train()
    encoded = [parser.encode(example) for example in sorted(examples, key=lambda example: len(example.words))]
    batches = [parser.pad_encoded(encoded[at : at + BATCH]) for at in range(0, len(encoded), BATCH)]
    new_layers = [*parser.project_pretrained.parameters(), *parser.f_label.parameters()]
    optimiser = torch.optim.AdamW(
        [{"params": parser.pretrained_model.parameters()}, {"params": new_layers}], fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [4e-4, 4e-3], total_steps=epochs * len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for epoch in range(epochs):
        for batch in random.Random(epoch).sample(batches, len(batches)):
            # Each span is classified on its own, which learns sooner than benepar's margin loss; decoding is the same.
            scores, _ = parser(batch)
            loss = torch.nn.functional.cross_entropy(scores.flatten(0, 2), batch["span_labels"].flatten())
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parser.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        print(f"epoch {epoch + 1}: loss {loss.item():.4f}", flush=True)

    config = parser.pretrained_model.config
    config.benepar = parser.config
    config.save_pretrained(folder)
    parser.retokenizer.tokenizer.save_pretrained(folder)
    torch.save(parser.state_dict(), folder / "benepar_model.bin")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("--epochs", type=int, default=3)
    arguments.add_argument("--sentences", type=int)
    train(**vars(arguments.parse_args()))
