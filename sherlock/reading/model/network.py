"""The network in torch: a BERT encoder that is told where the candidates are, with heads after each stage of layers.

Its matrices are stored as ONNX multiplies them, so that they keep their names there and one file serves both.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu

from sherlock.reading.model.features import ACTS, INTENTS, KIND_BUCKETS, ROLES, SHADES, TAGS
from sherlock.reading.model.shape import Shape, stage_file

HEAD_SIZE = 256
DROPOUT = 0.1
RARE_LOGIT = -4.0
WEIGHTS = "network.safetensors"


class Logits(NamedTuple):
    """The fields of `features.Chances` for a whole batch, before they are made probabilities."""

    roles: Tensor
    shades: Tensor
    intent: Tensor
    acts: Tensor
    tags: Tensor
    cues: Tensor

    def chances(self) -> tuple[Tensor, ...]:
        choices = (logits.float().softmax(-1) for logits in self[:3])
        return *choices, self.acts.float().sigmoid(), self.tags.float().sigmoid(), self.cues


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, bias: float = 0.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * 0.02)
        self.bias = nn.Parameter(torch.full((outputs,), bias))

    def forward(self, given: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return given @ self.weight + self.bias
        return nn.functional.linear(given, self.weight.T, self.bias)


class Attention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.qkv = shape.heads, Dense(shape.width, 3 * shape.width)

    def forward(self, states: Tensor, present: Tensor | None) -> Tensor:
        query, key, value = self.qkv(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # On passages this short, torch's fused attention is the slower.
        scores = (query * query.shape[3] ** -0.5) @ key.mT
        scores = scores if present is None else scores.masked_fill(~present[:, None, None], -1e4)
        return (scores.softmax(3) @ value).transpose(1, 2).flatten(2)


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.attention, self.mix = Attention(shape), Dense(shape.width, shape.width)
        self.up, self.down = Dense(shape.width, shape.neurons), Dense(shape.neurons, shape.width)
        self.first_norm, self.second_norm = (nn.LayerNorm(shape.width, shape.epsilon) for _ in range(2))

    def forward(self, states: Tensor, present: Tensor | None) -> Tensor:
        states = self.first_norm(states + self.mix(self.attention(states, present)))
        return self.second_norm(states + dropout(self.down(gelu(self.up(states))), DROPOUT, self.training))


class Heads(nn.Module):
    """Judges each candidate by the states over its words, and the whole passage by all of its states."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.span, self.whole = Dense(2 * width, HEAD_SIZE), Dense(3 * width, HEAD_SIZE)
        self.roles, self.shades = Dense(HEAD_SIZE, len(ROLES)), Dense(HEAD_SIZE, len(SHADES))
        self.intent, self.acts = Dense(HEAD_SIZE, len(INTENTS)), Dense(HEAD_SIZE, len(ACTS), RARE_LOGIT)
        self.signs, self.tags = Dense(width, len(ACTS)), Dense(width, len(TAGS), 2 * RARE_LOGIT)

    def forward(self, states: Tensor, places: Tensor, present: Tensor | None) -> Logits:
        states = dropout(states, DROPOUT, self.training)
        token = torch.arange(states.shape[1], device=states.device)
        covered = ((token >= places[:, 1:2]) & (token <= places[:, 2:3])).to(states.dtype)
        if present is None:  # one passage
            spans, mean, hidden = covered @ states[0], states.mean(1), states.new_zeros(())
        else:
            spans = (covered[:, None] @ states.index_select(0, places[:, 0]))[:, 0]
            mean, hidden = (states * present[..., None]).sum(1) / present.sum(1, True), -1e4 * ~present[..., None]
        span = gelu(self.span(torch.cat([spans / covered.sum(1, True), states[:, 0][places[:, 0]]], 1)))
        whole = gelu(self.whole(torch.cat([states[:, 0], mean, (states + hidden).amax(1)], 1)))
        # An act may rest on a few words of a long mail.
        signs, cues = (self.signs(states) + hidden).max(1)
        acts = self.acts(whole) + signs
        return Logits(self.roles(span), self.shades(span), self.intent(whole), acts, self.tags(states), cues)


class Network(nn.Module):
    """Gives an answer after each stage. `present` is left out for one passage, which has no padding."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words, self.kinds = nn.Embedding(shape.words, shape.width), nn.Embedding(KIND_BUCKETS, shape.width)
        self.positions, self.norm = nn.Embedding(shape.positions, shape.width), nn.LayerNorm(shape.width, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.exits[-1]))
        self.heads = nn.ModuleList(Heads(shape.width) for _ in shape.exits)
        nn.init.zeros_(self.kinds.weight)

    def embed(self, ids: Tensor, kinds: Tensor) -> Tensor:
        positions = self.positions(torch.arange(ids.shape[1], device=ids.device))
        return dropout(self.norm(self.words(ids) + self.kinds(kinds) + positions), DROPOUT, self.training)

    def stage(self, number: int, states: Tensor, present: Tensor | None = None) -> Tensor:
        for layer in self.layers[(0, *self.shape.exits)[number] : self.shape.exits[number]]:
            states = layer(states, present)
        return states

    def forward(self, ids: Tensor, kinds: Tensor, places: Tensor, *, early: bool = False) -> list[Logits]:
        """The last stage's answer, after the `early` ones if they are asked for."""
        states, present, answers = self.embed(ids, kinds), kinds > 0, []
        for number, heads in enumerate(self.heads):
            states = self.stage(number, states, present)
            if early or number == len(self.heads) - 1:
                answers.append(heads(states, places, present))
        return answers

    def save(self, folder: Path) -> None:
        """Writes the shape as JSON and the weights as half-precision safetensors."""
        self.shape.save(folder)
        save_file({name: value.half().cpu() for name, value in self.state_dict().items()}, folder / WEIGHTS)

    @classmethod
    def load(cls, folder: Path) -> "Network":
        """From the safetensors or, where a folder has only the int8 weights, from those."""
        network = cls(Shape.load(folder))
        if (folder / WEIGHTS).exists():
            stored = load_file(folder / WEIGHTS)
        else:
            stored = {name: value for stage in range(len(network.heads)) for name, value in _int8(folder, stage)}
        for name, own in network.state_dict().items():
            own[..., : stored[name].shape[-1]] = stored[name]  # Tags that it never learned stay rare.
        return network.eval()


def _int8(folder: Path, stage: int) -> Iterator[tuple[str, Tensor]]:
    tensors = onnx.load(stage_file(folder, stage)).graph.initializer
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor).astype(np.float32) for tensor in tensors}
    for full, value in stored.items():
        if (name := full.removesuffix("_quantized")) != full:
            value = (value - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]
        yield name.removeprefix("network."), torch.tensor(value)
