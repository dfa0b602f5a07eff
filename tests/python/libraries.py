"""Each array library behind one face, so that a test has one body for all of them."""

import contextlib
import os

import numpy as np
import pytest

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Library:
    is_mutable = True
    device = "cpu"

    def put(self, array):
        """A copy of a NumPy array in this library."""
        raise NotImplementedError

    def get(self, array):
        """A NumPy copy of a result, which must be this library's and on its device."""
        raise NotImplementedError

    def sparse(self, matrix):
        """SciPy's matrix in this library's own class, if it has one."""
        return matrix.copy()


class NumPy(Library):
    def put(self, array):
        return np.array(array)

    def get(self, array):
        assert isinstance(array, np.ndarray | np.generic)
        return np.array(array)


class Stranger(Library):
    """A library that Sinter knows only by the protocols."""

    class Array:
        def __init__(self, array):
            self.array = array
            self.shape = array.shape

        def __dlpack__(self, **options):
            return self.array.__dlpack__(**options)

        def __dlpack_device__(self):
            return self.array.__dlpack_device__()

        def __array_namespace__(self):
            return Stranger

    @staticmethod
    def from_dlpack(other):
        return Stranger.Array(np.from_dlpack(other))

    def put(self, array):
        return self.Array(np.array(array))

    def get(self, array):
        return array.array.copy()


class Torch(Library):
    def __init__(self, device):
        self.torch = pytest.importorskip("torch")
        self.device = device
        if device == "cuda" and not self.torch.cuda.is_available():
            pytest.skip("PyTorch has no CUDA")

    def put(self, array):
        return self.torch.from_numpy(np.array(array)).to(self.device)

    def get(self, array):
        assert array.device.type == self.device
        return array.cpu().numpy().copy()

    def sparse(self, matrix):
        csr = matrix.tocsr()
        arrays = map(self.put, (csr.indptr, csr.indices, csr.data))
        return self.torch.sparse_csr_tensor(*arrays, csr.shape, check_invariants=False)

    @contextlib.contextmanager
    def new_stream(self):
        self.torch.cuda.synchronize()
        with self.torch.cuda.stream(self.torch.cuda.Stream()):
            yield

    def late_copy(self, array):
        """A copy that the current stream writes only after a long while. Until then it is 0."""
        copy = self.torch.zeros_like(array)
        self.torch.cuda.synchronize()
        self.stall()
        return copy.copy_(array)

    def stall(self):
        self.torch.cuda._sleep(200_000_000)

    def is_busy(self):
        return not self.torch.cuda.current_stream().query()


class CuPy(Library):
    device = "cuda"
    SPIN = """extern "C" __global__ void spin() {
        for (long long start = clock64(); clock64() - start < 200000000;) {}
    }"""

    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        self.matrices = pytest.importorskip("cupyx.scipy.sparse")
        self.spin = self.cupy.RawKernel(self.SPIN, "spin")

    def put(self, array):
        return self.cupy.array(array)

    def get(self, array):
        return array.get()

    def sparse(self, matrix):
        return self.matrices.csr_matrix(matrix)

    @contextlib.contextmanager
    def new_stream(self):
        self.cupy.cuda.runtime.deviceSynchronize()
        with self.cupy.cuda.Stream(non_blocking=True):
            yield

    def late_copy(self, array):
        copy = self.cupy.zeros_like(array)
        self.cupy.cuda.runtime.deviceSynchronize()
        self.stall()
        copy[...] = array
        return copy

    def stall(self):
        self.spin((1,), (1,), ())

    def is_busy(self):
        return not self.cupy.cuda.get_current_stream().done


class Jax(Library):
    is_mutable = False

    def __init__(self, device):
        self.jax = jax = pytest.importorskip("jax")
        jax.config.update("jax_enable_x64", True)
        self.device = device
        try:
            self.place = jax.devices(device)[0]
        except RuntimeError:
            pytest.skip("JAX has no CUDA")
        self.ballast = None
        self.slow_copy = jax.jit(self.after_much_work)

    def put(self, array):
        return self.jax.device_put(np.array(array), self.place)

    def get(self, array):
        assert array.devices() == {self.place}
        return np.array(array)

    def new_stream(self):
        """JAX always works on streams of its own."""
        return contextlib.nullcontext()

    @staticmethod
    def after_much_work(array, identity):
        power = identity
        for _ in range(12):
            power = power @ identity
        return array * power[0, 0]

    def late_copy(self, array):
        if self.ballast is None:
            self.ballast = self.put(np.eye(4096))
        self.slow_copy(self.put(np.zeros(array.shape)), self.ballast).block_until_ready()
        return self.slow_copy(array, self.ballast)


ON_DEVICE = {
    "cpu": {
        "numpy": NumPy,
        "stranger": Stranger,
        "torch": lambda: Torch("cpu"),
        "jax": lambda: Jax("cpu"),
    },
    "cuda": {"cupy": CuPy, "torch": lambda: Torch("cuda"), "jax": lambda: Jax("cuda")},
}
