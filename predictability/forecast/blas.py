from collections.abc import Iterator
from contextlib import contextmanager

import numpy  # noqa: F401  # The controller finds only libraries that are already loaded.
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

_controller = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Our matrices are small. Threads would spin against each other, and change the rounding."""
    with _controller.limit(limits=1, user_api="blas"):
        yield
