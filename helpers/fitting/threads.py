"""NumPy, SciPy and the booster each have their own threads, which get in each other's way."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    return _controller().limit(limits=1)
