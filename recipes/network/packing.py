"""Lay many short texts into rows of one length, so that no work goes into padding."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch

from verbwsd.encoders.inputs import Pieces, joined
from verbwsd.storage import Array


class Text(NamedTuple):
    ids: list[int]
    anchors: list[int]  # one for each word that fits
    shapes: list[int]


def text_of(words: Sequence[Pieces], room: int, opening: int, closing: int | None = None) -> Text:
    ids, anchors = joined(words, opening)
    ids, shapes = ids[: room - 1], [0, *(word.shape for word in words for _ in word.ids)][: room - 1]
    ends = [] if closing is None else [closing]
    return Text(ids + ends, [anchor for anchor in anchors if anchor < len(ids)], shapes + [0] * len(ends))


class Packed(NamedTuple):
    """Each is rows by subwords. A subword attends to those with its own segment."""

    ids: torch.Tensor
    positions: torch.Tensor
    segments: torch.Tensor
    shapes: torch.Tensor

    def to(self, device: str) -> Self:
        return self._make(part.to(device, non_blocking=True).long() for part in self)


def pack(texts: Sequence[Text], room: int) -> tuple[Packed, Array]:
    """The rows, and where each text starts when they are read as one."""
    lengths = np.array([len(text.ids) for text in texts])
    order, sizes = np.argsort(-lengths, kind="stable").tolist(), lengths.tolist()
    starts = np.zeros(len(texts), np.int64)
    longest, shortest, rows = 0, len(order) - 1, 0
    while longest <= shortest:
        used = 0
        while longest <= shortest and used + sizes[order[shortest]] <= room:
            if used + sizes[order[longest]] <= room:
                chosen, longest = order[longest], longest + 1
            else:
                chosen, shortest = order[shortest], shortest - 1
            starts[chosen] = rows * room + used
            used += sizes[chosen]
        rows += 1
    segments = np.repeat(np.arange(len(texts)), lengths)
    positions = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    ids, shapes = ([value for text in texts for value in getattr(text, name)] for name in ("ids", "shapes"))
    grid = np.zeros((4, rows * room), np.int32)
    grid[:, starts[segments] + positions] = ids, positions, segments + 1, shapes
    return Packed._make(torch.from_numpy(grid.reshape(4, rows, room))), starts


def padded(lists: Sequence[Sequence[int]], filler: int = -1) -> torch.Tensor:
    grid = np.full((len(lists), max(map(len, lists))), filler, np.int64)
    for row, values in zip(grid, lists, strict=True):
        row[: len(values)] = values
    return torch.from_numpy(grid)
