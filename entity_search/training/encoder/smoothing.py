"""Even out a small transformer's activations, which ONNX Runtime rounds to 8 bits.

One scale serves a whole window, so a few outlying dimensions leave the rest only a handful of
levels. They are turned down, and the weights make up for it (SmoothQuant: Xiao et al. 2023).
"""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from ...encoder.network.transformer import Transformer
from ...encoder.network.whole import end_to_end
from ...encoder.windows import Window, Windower
from ...text.arrays import Floats
from .examples import EncoderExample

_SMOOTHED = ("qkv", "up", "down")  # what attention puts out is even enough
_ORDINARY = 0.98  # the share of the dimensions that are left as they are
_STRENGTH = 0.8  # at 1, the weights would take on all of the unevenness
_N_WINDOWS = 16


def sample_windows(windower: Windower, examples: Sequence[EncoderExample]) -> list[Window]:
    """A few openings, from all over a corpus."""
    step = max(1, len(examples) // _N_WINDOWS)
    return [next(windower(example.tokens)) for example in examples[::step]]


@torch.no_grad()
def input_gains(transformer: Transformer, sample: Sequence[Window]) -> dict[str, Floats]:
    """By the name of a linear layer, a factor of at most 1 for each of its inputs."""
    gains: dict[str, Floats] = {}

    def measure(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks = inputs[0].abs().amax(0)
        ceiling = peaks.quantile(_ORDINARY)
        gains[name] = ((ceiling / peaks.clamp(min=ceiling)) ** _STRENGTH).numpy()

    hooks = [
        module.register_forward_pre_hook(partial(measure, name))
        for name, module in transformer.named_modules()
        if name.endswith(_SMOOTHED)
    ]
    transformer(*end_to_end(sample))
    for hook in hooks:
        hook.remove()
    return gains
