"""Cross-entropy for every head and exit, over the targets that are known."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.special import entr

from sherlock.reading.model.features import TAGS, Chances, Tokens, batch
from sherlock.reading.model.network import Logits, Network

ROLE_WEIGHT, SHADE_WEIGHT, INTENT_WEIGHT = 1.8, 1.0, 0.6
TAG_WEIGHTS = [0.12 if tag in ("time", "length") else 0.5 for tag in TAGS]  # Roles already judge most of those words.
EARLY_WEIGHT = 0.3  # of each exit but the last, for turns. Other mail is read in bulk, so its exits count in full.


def losses(network: Network, targets: Sequence[Chances], texts: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
    """For each example, the loss to learn from and the last exit's part of it. Both are 0 where all is as wanted."""
    device = network.words.weight.device
    ids, kinds, places = (torch.from_numpy(array).to(device) for array in batch(texts))
    tags = np.full((*ids.shape, len(TAGS)), np.nan, np.float32)
    for row, target in zip(tags, targets, strict=True):
        row[: len(target.tags)] = target.tags
    roles, shades, intent, acts, *_ = zip(*targets, strict=True)
    arrays = np.concatenate(roles), np.concatenate(shades), np.stack(intent), np.stack(acts), tags
    wanted = Logits._make([*(torch.from_numpy(array).to(device) for array in arrays), ids])
    *early, last = (_loss(logits, wanted, places[:, 0]) for logits in network(ids, kinds, places, early=True))
    weight = torch.tensor([EARLY_WEIGHT if tokens.passage.turn else 1.0 for tokens in texts], device=device)
    return last + weight * sum(early), last


def _loss(logits: Logits, wanted: Logits, rows: Tensor) -> Tensor:
    count = len(wanted.roles)
    spans = ROLE_WEIGHT * _choice(logits.roles[:count], wanted.roles)
    spans = spans + SHADE_WEIGHT * _choice(logits.shades[:count], wanted.shades)
    whole = INTENT_WEIGHT * _choice(logits.intent, wanted.intent) + _each(logits.acts, wanted.acts)
    tags = _each(logits.tags, wanted.tags, wanted.tags.new_tensor(TAG_WEIGHTS))
    return (whole + tags).index_add(0, rows[:count], spans)


def _choice(logits: Tensor, wanted: Tensor) -> Tensor:
    known = wanted.nan_to_num()
    return -(known * logits.float().log_softmax(1) + entr(known)).sum(1)


def _each(logits: Tensor, wanted: Tensor, weights: Tensor | float = 1.0) -> Tensor:
    known = wanted.nan_to_num()
    loss = binary_cross_entropy_with_logits(logits.float(), known, reduction="none") - entr(known) - entr(1 - known)
    return (weights * loss * ~wanted.isnan()).flatten(1).sum(1)
