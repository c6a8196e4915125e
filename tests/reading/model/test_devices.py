import sys
from datetime import datetime
from types import SimpleNamespace

import pytest

import sherlock
from sherlock.errors import SherlockError
from sherlock.reading.model import devices
from sherlock.reading.model.shape import SHIPPED
from sherlock.service.context import open_service
from sherlock.service.stages.read import with_best_device
from sherlock.settings import Settings


def torch_with(gpus):
    return SimpleNamespace(cuda=SimpleNamespace(is_available=lambda: gpus > 0, device_count=lambda: gpus))


@pytest.mark.parametrize(
    ("device", "torch", "advice"),
    [("gpu", None, "Unknown device"), ("cuda", None, "needs an extra"), ("cuda:1", torch_with(1), "sees no GPU")],
)
def test_a_device_that_cannot_be_used_is_named(monkeypatch, tmp_path, device, torch, advice):
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setitem(sys.modules, "sherlock.reading.model.gpu", SimpleNamespace(TorchRunner=None))
    monkeypatch.setitem(sys.modules, "sherlock.reading.model.network", SimpleNamespace(Network=None))
    with pytest.raises(SherlockError, match=advice):
        devices.runner(tmp_path, device)


@pytest.mark.parametrize(
    ("driver", "installed", "torch", "device"),
    [
        (True, True, torch_with(1), "cuda"),
        (True, True, torch_with(0), "onnx"),
        (True, False, None, "onnx"),
        (False, True, None, "onnx"),  # To import torch would raise.
    ],
)
def test_a_gpu_is_taken_where_there_is_one(monkeypatch, tmp_path, driver, installed, torch, device):
    monkeypatch.setattr(devices, "NVIDIA_DRIVER", tmp_path if driver else tmp_path / "absent")
    monkeypatch.setattr(devices, "find_spec", lambda _: installed)
    monkeypatch.setitem(sys.modules, "torch", torch)
    assert devices.best_device() == device


@pytest.mark.parametrize(("chosen", "device"), [(None, "cuda"), ("onnx", "onnx")])
def test_the_services_reader_takes_the_gpu_unless_told_otherwise(monkeypatch, tmp_path, chosen, device):
    monkeypatch.setattr(devices, "best_device", lambda: "cuda")
    service = open_service(Settings(data_dir=tmp_path, device=chosen))
    assert with_best_device(service).settings.device == device


MAIL = sherlock.Message("Can we meet next week? Not Wednesday.", datetime(2027, 3, 2, 9), "UTC")


@pytest.fixture
def card(monkeypatch):
    """A GPU that gives the CPU's answers, or fails on the calls whose numbers are in `failing`."""
    card = SimpleNamespace(calls=0, failing=())

    def run(messages, cpu=devices.runner(SHIPPED, None)):  # noqa: B008
        card.calls += 1
        if card.calls in card.failing:
            raise RuntimeError("CUDA error: no kernel image is available\nFor debugging consider...")
        return cpu(messages)

    monkeypatch.setitem(sys.modules, "torch", torch_with(1))
    monkeypatch.setitem(sys.modules, "sherlock.reading.model.gpu", SimpleNamespace(TorchRunner=lambda *_: run))
    network = SimpleNamespace(Network=SimpleNamespace(load=lambda _: None))
    monkeypatch.setitem(sys.modules, "sherlock.reading.model.network", network)
    return card


@pytest.mark.parametrize(
    ("failing", "calls", "given_up"), [((1,), 1, True), ((2, 3, 5), 7, False), (range(3, 99), 5, True)]
)
def test_mail_is_read_whatever_becomes_of_the_gpu(card, caplog, failing, calls, given_up):
    caplog.set_level("WARNING", "sherlock")
    card.failing = failing
    reader = sherlock.Reader(device="cuda")
    for _ in range(6):
        assert [entity.role for entity in reader.read(MAIL).entities] == ["available", "unavailable"]
    assert card.calls == calls
    assert ("until a restart: CUDA error: no kernel image is available\n" in caplog.text) == given_up
