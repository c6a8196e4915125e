"""Chooses what runs the network."""

import logging
import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from sherlock.errors import SherlockError
from sherlock.reading.model.features import Chances, Tokens
from sherlock.reading.model.passage import OPENER, Passage, Site
from sherlock.reading.model.shape import Thresholds

ONNX = "onnx"
NVIDIA_DRIVER = Path("/dev/nvidiactl")
MOST_FAILURES = 3  # in a row. Memory may come free again, but most CUDA errors last as long as the process.
_TRIAL = Tokens(Passage(OPENER, "today", (Site(0, 5, "day", 0),)), [0] * 16, [(0, 5)] * 16, [(1, 2)])

log = logging.getLogger(__name__)

Runner = Callable[[Sequence[Sequence[Tokens]]], list[list[Chances]]]
"""From the passages of each message to their answers."""


def runner(folder: Path, device: str | None) -> Runner:
    """Only the library that is asked for is imported."""
    if not device or device == ONNX:
        from sherlock.reading.model.cpu import OnnxRunner

        return OnnxRunner(folder, Thresholds.load(folder))
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9]\d?))?", device):
        raise SherlockError(f"Unknown device {device!r}. Set SHERLOCK_DEVICE to {ONNX}, cpu, cuda or cuda:N.")
    try:
        import torch

        from sherlock.reading.model.gpu import TorchRunner
        from sherlock.reading.model.network import Network
    except ImportError:
        raise SherlockError(f"The device {device} needs an extra: pip install '.[torch]' in the clone.") from None
    if device != "cpu" and int(device.partition(":")[2] or 0) >= torch.cuda.device_count():
        raise SherlockError(f"torch sees no GPU at {device}. Set SHERLOCK_DEVICE to {ONNX} to run on the CPU.")
    network = Network.load(folder)
    if device == "cpu":
        return TorchRunner(network, device)
    return _GpuOrCpu(lambda: TorchRunner(network, device), lambda: runner(folder, ONNX))


class _GpuOrCpu:
    """Scores on the GPU while that works. It is tried on one passage at the start."""

    def __init__(self, gpu: Callable[[], Runner], cpu: Callable[[], Runner]) -> None:
        self._gpu, self._cpu, self._failures = cache(gpu), cache(cpu), MOST_FAILURES - 1
        self([[_TRIAL]])

    def __call__(self, messages: Sequence[Sequence[Tokens]]) -> list[list[Chances]]:
        if self._failures < MOST_FAILURES:
            try:
                answers, self._failures = self._gpu()(messages), 0
                return answers
            except RuntimeError as error:  # torch's class for all that goes wrong in CUDA
                self._failures += 1
                what = (
                    "mail is read on the CPU until a restart" if self._failures == MOST_FAILURES else "the CPU steps in"
                )
                log.warning("The GPU failed, so %s: %s", what, str(error).partition("\n")[0])
        return self._cpu()(messages)


def best_device() -> str:
    """A GPU, where torch is installed and sees one. torch is slow to import, so the driver is looked for first."""
    if not (NVIDIA_DRIVER.exists() and find_spec("torch")):
        return ONNX
    import torch

    return "cuda" if torch.cuda.is_available() else ONNX
