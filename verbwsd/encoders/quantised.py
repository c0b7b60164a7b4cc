"""Run an encoder's linear layers in 8-bit integers, for CPUs that lack bfloat16."""

import warnings
from typing import Any

from verbwsd.encoders import pretrained

_SAMPLE = (
    "The harbour office opened at 7:30, as it had every weekday since 1952. Mrs. Okafor, who kept the accounts, "
    'called out the names of the boats and asked why two were missing. "They ran into fog," somebody said; '
    "it was hard to tell whether he meant it. Prices fell sharply that spring (by about 12%), and few could pay."
)


def is_best() -> bool:
    """Whether 8 bits are fastest here. PyTorch means to remove them, and floats will then do at half the speed."""
    import torch

    is_slow = (pretrained.device(), pretrained.precision()) == ("cpu", "float32")
    return is_slow and hasattr(torch.ao, "quantization") and torch.backends.quantized.engine in ("x86", "fbgemm")


def quantise(model: Any, tokenizer: Any) -> None:
    """Replace the linear layers of `model`, which must then be given one text at a time."""
    import torch
    from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

    class IntegerLinear(torch.nn.Module):
        """PyTorch has one scale for all tokens, and a few are always huge. So each is brought to one size first."""

        def __init__(self, layer: Any, peaks: Any) -> None:
            super().__init__()
            # So are a few dimensions. The weights take half of that excess.
            self.damping = (peaks / peaks.median()).clamp(min=1).rsqrt()
            self.bias, layer.bias = layer.bias, None
            layer.weight /= self.damping
            self.product = quantize_dynamic(torch.nn.Sequential(layer), {"": per_channel_dynamic_qconfig}, inplace=True)

        def forward(self, inputs: Any) -> Any:
            inputs = inputs * self.damping
            sizes = inputs.abs().amax(-1, keepdim=True).clamp_(min=1e-8)
            return torch.addcmul(self.bias, self.product(inputs.div_(sizes)), sizes)

    names = {layer: name for name, layer in model.named_modules() if type(layer) is torch.nn.Linear}
    peaks = {}

    def note_peaks(layer: Any, inputs: Any) -> None:
        peaks[layer] = inputs[0].flatten(0, -2).abs().amax(0) + 1e-6

    with torch.no_grad(), warnings.catch_warnings(action="ignore"):  # of that removal
        hooks = [layer.register_forward_pre_hook(note_peaks) for layer in names]
        model(input_ids=torch.tensor([tokenizer.encode(_SAMPLE)]))
        for hook in hooks:
            hook.remove()
        for layer, found in peaks.items():
            model.set_submodule(names[layer], IntegerLinear(layer, found))
