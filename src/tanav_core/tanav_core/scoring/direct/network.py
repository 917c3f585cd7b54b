"""A vision transformer that gives one achievability for each action of a path.

The paper leaves heads, feed-forward width, dropout and normalisation to its sources: Dosovitskiy
et al. (2021) for the encoder and Vaswani et al. (2017) for the decoder.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from tanav_core.geometry import Bytes

WEIGHTS = "direct.safetensors"
SIDE = 120
"""Pixels across and down a picture."""
ACTIONS = 100
PERIOD = 0.1
"""Seconds that an action lasts."""
HORIZON = 1500
"""The most actions between a picture and its goal."""

_PATCH = 12
_WIDTH = 128
_LAYERS = 2
_HEADS = 8
_FEED_FORWARD = 4 * _WIDTH
_DROPOUT = 0.1


class DirectNetwork(nn.Module):
    """Encodes a view stacked on a goal picture, and decodes a sequence of (vx, vy, omega)."""

    action_positions: Tensor
    causal: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(6, _WIDTH, _PATCH, _PATCH)
        self.patch_positions = nn.Parameter(0.02 * torch.randn((SIDE // _PATCH) ** 2, _WIDTH))
        sizes = _WIDTH, _HEADS, _FEED_FORWARD, _DROPOUT, "gelu"
        self.encoders = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(*sizes, batch_first=True, norm_first=True)
                for _ in range(_LAYERS)
            ),
            nn.LayerNorm(_WIDTH),
        )
        self.actions = nn.Linear(3, _WIDTH)
        self.decoders = nn.ModuleList(
            nn.TransformerDecoderLayer(*sizes, batch_first=True) for _ in range(_LAYERS)
        )
        self.head = nn.Linear(_WIDTH, 1)
        self.dropout = nn.Dropout(_DROPOUT)
        self.register_buffer("action_positions", _sinusoids(), persistent=False)
        causal = nn.Transformer.generate_square_subsequent_mask(ACTIONS)
        self.register_buffer("causal", causal, persistent=False)
        for module in self.modules():
            if isinstance(module, nn.MultiheadAttention):
                module.dropout = 0.0  # Neither source drops attention weights.

    def forward(self, pairs: Tensor, actions: Tensor) -> Tensor:
        """(n, ACTIONS) logits for (n, ACTIONS, 3) actions; logit k knows only actions up to k.

        `pairs` comes from `stack_pairs`: one for each sequence, or one that they all share.
        """
        patches = self.patches(pairs).flatten(2).transpose(1, 2) + self.patch_positions
        memory = self.encoders(self.dropout(patches)).expand(len(actions), -1, -1)
        tokens = self.dropout(self.actions(actions) + self.action_positions)
        for decoder in self.decoders:
            tokens = decoder(tokens, memory, self.causal, tgt_is_causal=True)
        logits: Tensor = self.head(tokens).squeeze(2)
        return logits


def stack_pairs(views: Bytes, goals: Bytes) -> Tensor:
    """(n, 6, SIDE, SIDE) from -1 to 1, out of two sets of (n, SIDE, SIDE, 3) RGB pictures."""
    pairs = torch.cat([torch.from_numpy(views), torch.from_numpy(goals)], dim=3)
    return pairs.permute(0, 3, 1, 2) / 127.5 - 1


def _sinusoids() -> Tensor:
    angles = torch.arange(ACTIONS)[:, None] / 10000 ** (torch.arange(0, _WIDTH, 2) / _WIDTH)
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)
