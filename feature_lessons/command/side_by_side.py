"""Several kernels at once: as many as the cores and the memory allow, and none left behind."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from joblib import cpu_count

from helpers.arguments import require_count

from ..notebooks import own_kernel
from .memory import free_bytes

_KERNEL_BYTES = 600_000_000


def jobs_for(notebooks: int, asked: int | None) -> int:
    if asked is not None:
        require_count("--jobs", asked)
    return max(1, min(notebooks, asked or min(cpu_count(), free_bytes() // _KERNEL_BYTES)))


@contextmanager
def side_by_side(
    work: Callable[[Any], Any], items: Iterable[Any], jobs: int
) -> Iterator[list[Future]]:
    # Kernels that each took every core would all but stall, waiting for each other's threads.
    threads = max(1, cpu_count() // jobs) if jobs > 1 else None
    with own_kernel(threads), ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(work, item) for item in items]
        with _stopped_on_error(futures):
            yield futures


@contextmanager
def _stopped_on_error(futures: list[Future]) -> Iterator[None]:
    """Ctrl-C reaches neither threads nor kernels, so end the kernels, and the threads follow."""
    try:
        yield
    finally:
        running = {future for future in futures if not future.cancel() and not future.done()}
        logging.disable(logging.CRITICAL)
        while running:  # again and again, since a thread may be about to start its kernel
            for kernel in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    kernel.kill()
            running = wait(running, 0.2).not_done
        logging.disable(logging.NOTSET)
