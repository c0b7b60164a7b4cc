"""The layers of BERT and RoBERTa, for packed rows."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from recipes.network.settings import REVISIONS
from verbwsd.encoders import pretrained
from verbwsd.encoders.teacher import ADAPTED

DEVICE = pretrained.device()
PRECISION = getattr(torch, pretrained.precision())
ADAPTER_SCALE = 2.0
torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for every shape, and no two batches have the same.


def encoder_file(encoder: str, name: str) -> str:
    from huggingface_hub import hf_hub_download

    return (
        f"{encoder}/{name}" if Path(encoder).is_dir() else hf_hub_download(encoder, name, revision=REVISIONS[encoder])
    )


def vocabulary_of(encoder: str) -> list[str]:
    return Path(encoder_file(encoder, "vocab.txt")).read_text("utf-8").removesuffix("\n").split("\n")


def pretrained_weights(encoder: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    weights = load_file(encoder_file(encoder, "model.safetensors"))
    config = json.loads(Path(encoder_file(encoder, "config.json")).read_text())
    return config, {name.removeprefix("roberta."): weight for name, weight in weights.items()}


class Dense(nn.Module):
    """A linear layer. With a `rank` it is frozen, and learns a change of that rank instead (Hu et al., 2021)."""

    def __init__(self, weight: Tensor, bias: Tensor, rank: int = 0) -> None:
        super().__init__()
        self.rank, self.rounds = rank, False
        if rank:
            self.register_buffer("weight", weight.to(PRECISION), persistent=False)
            self.register_buffer("bias", bias.to(PRECISION), persistent=False)
            self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) * (3 * weight.shape[1]) ** -0.5)
            self.up = nn.Parameter(torch.zeros(rank, weight.shape[0]))
        else:
            self.weight, self.bias = nn.Parameter(weight.clone()), nn.Parameter(bias.clone())

    def forward(self, states: Tensor) -> Tensor:
        weight = self.weight.to(states.dtype)
        if self.rank:
            weight = torch.addmm(weight, self.up.T.to(weight.dtype), self.down.to(weight.dtype), alpha=ADAPTER_SCALE)
        if self.rounds:  # as ONNX Runtime will, to 8 bits
            lowest, highest = states.detach().flatten(1).aminmax(dim=1)
            step = ((highest - lowest) / 255 + 1e-8).view(-1, 1, 1)
            states = states + ((states.detach() / step).round() * step - states.detach())
        return functional.linear(states, weight, self.bias.to(states.dtype))


class Norm(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str, epsilon: float) -> None:
        super().__init__()
        self.weight, self.bias = (
            nn.Parameter(weights[f"{name}.LayerNorm.{part}"].clone()) for part in ("weight", "bias")
        )
        self.eps = epsilon

    def forward(self, states: Tensor) -> Tensor:
        weight, bias = self.weight.to(states.dtype), self.bias.to(states.dtype)
        return functional.layer_norm(states, weight.shape, weight, bias, self.eps)


class Layer(nn.Module):
    """Pretrained layer `number`, keeping its strongest `units`."""

    def __init__(
        self,
        config: dict[str, Any],
        weights: dict[str, Tensor],
        number: int,
        dropout: float,
        rank: int = 0,
        units: int = 0,
    ) -> None:
        super().__init__()
        prefix = f"encoder.layer.{number}"
        parts = {
            name: [
                torch.cat([weights[f"{prefix}.{module}.{part}"] for module in modules]) for part in ("weight", "bias")
            ]
            for name, modules in ADAPTED.items()
        }
        if units:
            (widen, bias), narrow = parts["widen"], parts["narrow"][0]
            kept = (widen.norm(dim=1) * narrow.norm(dim=0)).topk(units).indices
            parts["widen"], parts["narrow"][0] = [widen[kept], bias[kept]], narrow[:, kept]
        self.attend, self.merge, self.widen, self.narrow = (Dense(*parts[name], rank) for name in ADAPTED)
        self.first_norm = Norm(weights, f"{prefix}.attention.output", config["layer_norm_eps"])
        self.second_norm = Norm(weights, f"{prefix}.output", config["layer_norm_eps"])
        self.heads, self.dropout = config["num_attention_heads"], nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor, memory: Tensor | None = None) -> Tensor:
        """With a `memory` of keys and values, `attend` gives the queries alone."""
        parts = self.attend(states).chunk(3, -1) if memory is None else (self.attend(states), *memory.chunk(2, -1))
        queries, keys, values = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        attended = functional.scaled_dot_product_attention(queries, keys, values, mask).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.dropout(self.merge(attended)))
        return self.second_norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))


def attention_mask(readers: Tensor, segments: Tensor) -> Tensor:
    apart = readers[:, None, :, None] != segments[:, None, None, :]
    return torch.zeros_like(apart, dtype=PRECISION).masked_fill_(apart, -1e4)
