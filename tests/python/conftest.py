"""`--device cuda` runs the same tests on a GPU. Those of a library that is missing are skipped."""

import functools
import os

import libraries
import numpy as np
import pytest
import sinter_linalg as sl


def pytest_addoption(parser):
    parser.addoption("--device", choices=list(libraries.ON_DEVICE), default="cpu")


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore:Sparse .*(in beta|implicitly disabled)")
    try:
        sl.device_info(config.getoption("device"))
    except sl.NoDevice as error:
        is_required = os.environ.get("SINTER_REQUIRE_GPU") == "1"
        pytest.exit(str(error) if is_required else f"SKIPPED: {error}", int(is_required))


def pytest_generate_tests(metafunc):
    if "library_name" in metafunc.fixturenames:
        metafunc.parametrize(
            "library_name", libraries.ON_DEVICE[metafunc.config.getoption("device")]
        )


@functools.cache
def open_library(device, name):
    return libraries.ON_DEVICE[device][name]()


@pytest.fixture
def device(request):
    return request.config.getoption("device")


@pytest.fixture
def lib(device, library_name):
    return open_library(device, library_name)


@pytest.fixture
def mutable(lib):
    if not lib.is_mutable:
        pytest.skip("its arrays cannot be written")
    return lib


@pytest.fixture
def torch(device):
    return open_library(device, "torch")


@pytest.fixture
def jax(device):
    return open_library(device, "jax")


@pytest.fixture
def gpu(device):
    if device != "cuda":
        pytest.skip("it needs --device cuda")


@pytest.fixture
def cupy(gpu):
    return open_library("cuda", "cupy")


@pytest.fixture
def rng():
    return np.random.default_rng(23)


@pytest.fixture
def draw(rng):
    """Random NumPy arrays of any shape and type."""

    def draw(shape, dtype=np.float64):
        kind = np.dtype(dtype).kind
        if kind in "iu":
            limits = np.iinfo(dtype)
            return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        values = rng.standard_normal(shape)
        if kind == "c":
            values = values + 1j * rng.standard_normal(shape)
        return np.asarray(values > 0 if kind == "b" else values).astype(dtype)

    return draw
