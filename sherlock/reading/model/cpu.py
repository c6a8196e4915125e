"""Runs the network as int8 ONNX, and stops at the first stage whose answer is sure."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import onnxruntime

from sherlock.reading.model.features import Chances, Tokens, batch, split, sureness
from sherlock.reading.model.shape import Shape, Thresholds, stage_file

LONG_MESSAGE = 8  # passages
MOST_THREADS = 4


class OnnxRunner:
    """One passage at a time: a batch would be no faster here, and its members would share a quantisation scale."""

    def __init__(self, folder: Path, thresholds: Thresholds) -> None:
        self._stages, self._thresholds = len(Shape.load(folder).exits), thresholds
        self._session = cache(lambda number: _open(stage_file(folder, number)))  # Some runs never need the last.

    def __call__(self, messages: Sequence[Sequence[Tokens]]) -> list[list[Chances]]:
        return [self._message(texts) for texts in messages]

    def answers(self, tokens: Tokens) -> Iterator[Chances]:
        """Each stage's answer in turn."""
        given = batch([tokens])._asdict()
        for number in range(self._stages):
            states, *outputs = self._session(number).run(None, given)
            given = {"states": states, "places": given["places"]}
            yield split(outputs, [tokens])[0]

    def _message(self, texts: Sequence[Tokens]) -> list[Chances]:
        """Threads shorten the wait for a long message. Other mail stays on one core, where it costs the least."""
        if len(texts) <= LONG_MESSAGE:
            return list(map(self._passage, texts))
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            return list(pool.map(self._passage, texts))

    def _passage(self, tokens: Tokens) -> Chances:
        exits = self._thresholds.turn_exits if tokens.passage.turn else self._thresholds.exits
        for number, chances in enumerate(self.answers(tokens)):
            if number < len(exits) and sureness(tokens, chances) >= exits[number]:
                break
        return chances


def _open(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    slower = ["SkipLayerNormFusion"]  # than the two steps that it replaces
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"], disabled_optimizers=slower)
