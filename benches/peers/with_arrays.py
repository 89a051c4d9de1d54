"""CuPy or NumPy as a peer, speaking the line protocol that ../src/array_peer.rs describes.

Usage: with_arrays.py cupy|numpy
"""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

# The module cupy or numpy, and an array of that module's.
Module = Any
Array = Any
# One run, which returns its result.
Run = Callable[[], Array]
# Takes the module and the inputs, does what is not to be timed, and returns the run.
Job = Callable[..., Run]


def standardise(_: Module, x: Array) -> Run:
    """Gives each column the mean 0 and the deviation 1."""
    return lambda: (x - x.mean(axis=0)) / x.std(axis=0)


def softmax(xp: Module, x: Array) -> Run:
    """Turns each row into probabilities."""

    def run() -> Array:
        powers = xp.exp(x - x.max(axis=1, keepdims=True))
        return powers / powers.sum(axis=1, keepdims=True)

    return run


def stencil(_: Module, x: Array) -> Run:
    """The five-point Laplacian of the interior."""
    return lambda: x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:] - 4 * x[1:-1, 1:-1]


def fft(xp: Module, x: Array) -> Run:
    """Transforms along all axes but the first. On one axis, CuPy's `fft` is faster than `fftn`."""
    axes = tuple(range(1, x.ndim))
    # CuPy would copy a view in each call.
    x = x.copy()
    return lambda: xp.fft.fft(x) if len(axes) == 1 else xp.fft.fftn(x, axes=axes)


def matmul(xp: Module, left: Array, right: Array) -> Run:
    """The matrix product, into an array that exists."""
    out = xp.empty((left.shape[0], right.shape[1]), left.dtype)
    return lambda: xp.matmul(left, right, out=out)


def sparse(xp: Module, offsets: Array, columns: Array, entries: Array, x: Array) -> Run:
    """A matrix in compressed rows times a vector, by cuSPARSE or SciPy."""
    module = importlib.import_module("scipy.sparse" if xp is np else "cupyx.scipy.sparse")
    parts = (entries, columns.view("i4"), offsets.view("i4"))
    matrix = module.csr_matrix(parts, shape=(len(x), len(x)))
    return lambda: matrix @ x


def scatter_add(xp: Module, labels: Array, terms: Array, like: Array) -> Run:
    """Adds each term at its label. On a GPU the order, and so the rounding, varies."""

    def run() -> Array:
        sums = xp.zeros_like(like)
        xp.add.at(sums, labels, terms)
        return sums

    return run


JOBS: dict[str, Job] = {
    "add_row": lambda _, x: lambda: x + x[0],
    "sum_axis0": lambda _, x: lambda: x.sum(axis=0),
    "sum_axis1": lambda _, x: lambda: x.sum(axis=1),
    "argmin_axis1": lambda _, x: lambda: x.argmin(axis=1),
    "transpose": lambda xp, x: lambda: xp.ascontiguousarray(x.T),
    "cumsum_axis0": lambda _, x: lambda: x.cumsum(axis=0),
    "standardise": standardise,
    "softmax": softmax,
    "stencil": stencil,
    "sum_window": lambda _, x: lambda: x[1:, 1:].sum(keepdims=True),
    "sort_axis1": lambda xp, x: lambda: xp.sort(x, axis=1),
    "fft": fft,
    "sparse": sparse,
    "scatter_add": scatter_add,
    "matmul": matmul,
}


class Server:
    """Answers the harness's requests."""

    def __init__(self, name: str) -> None:
        self.xp: Module = importlib.import_module(name)
        self.is_gpu = name == "cupy"
        self.files: dict[str, Array] = {}
        self.run: Run = lambda: None
        self.result: Array = None

    def finish(self) -> None:
        """Waits for the device."""
        if self.is_gpu:
            self.xp.cuda.runtime.deviceSynchronize()

    def prepare(self, job: str, inputs: list[str]) -> str:
        """Takes up a job. Inputs that the last job had too are not uploaded again."""
        self.run, self.result = lambda: None, None
        fields = [text.split(":") for text in inputs]
        self.files = {file: self.files[file] for file, _, _ in fields if file in self.files}
        arrays = []
        for file, dtype, shape in fields:
            if file not in self.files:
                self.files[file] = self.xp.asarray(np.fromfile(file, dtype))
            arrays.append(self.files[file].reshape([int(side) for side in shape.split(",")]))
        self.run = JOBS[job](self.xp, *arrays)
        return "ready"

    def timed_run(self) -> str:
        """Runs the job once, and gives the seconds that it took."""
        self.result = None
        self.finish()
        start = time.perf_counter()
        self.result = self.run()
        self.finish()
        return str(time.perf_counter() - start)

    def write_result(self, step: int, dtype: str) -> str:
        """Writes every `step`th element of the last run's result."""
        sample = self.result.ravel()[::step].astype(dtype)
        (sample.get() if self.is_gpu else sample).tofile("out")
        return "written"

    def answer(self, request: str) -> str:
        """What follows `ok` in the answer to `request`."""
        match request.split():
            case ["prepare", job, *inputs]:
                return self.prepare(job, inputs)
            case ["run", calls]:
                return " ".join(self.timed_run() for _ in range(int(calls)))
            case ["result", step, dtype]:
                return self.write_result(int(step), dtype)
            case _:
                raise ValueError(f"unknown request {request}")


def main() -> None:
    """Serves until stdin ends."""
    server = Server(sys.argv[1])
    print("ok", server.xp.__version__, flush=True)
    for request in sys.stdin:
        try:
            print("ok", server.answer(request), flush=True)
        except (ImportError, KeyError, MemoryError, RuntimeError, ValueError) as error:
            print("error", *repr(error).split(), flush=True)


if __name__ == "__main__":
    main()
