"""Run cells that may fail, hang or end their kernel, and get through them all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL
from time import monotonic
from typing import Any

from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.manager import KernelManager
from nbformat import NotebookNode
from nbformat.v4 import new_output

from ..notebooks import QUIET_KERNEL

_SECONDS_TO_START, _SECONDS_TO_STOP = 120, 3


def run_cells(cells: list[NotebookNode], within: Path, seconds: float) -> None:
    """Give each cell its error, and the metadata of what it displays. Nothing else is kept.

    When a cell costs its kernel, a new kernel starts from the top without it.
    """
    left = list(cells)
    while True:
        with _started(within) as kernel:
            for cell in list(left):
                if not kernel.run(cell, seconds):
                    left = [other for other in left if other is not cell]
                if kernel.is_lost:
                    break
            if not kernel.is_lost or cell is cells[-1]:
                return


class _Kernel:
    def __init__(self, manager: KernelManager, client: BlockingKernelClient) -> None:
        self.manager, self.client, self.is_lost = manager, client, False

    def run(self, cell: NotebookNode, seconds: float) -> bool:
        """Whether the cell came to an end in time, and left its kernel alive."""
        cell.outputs = []
        request = self.client.execute(cell.source, allow_stdin=False, stop_on_error=False)
        reply = self._reply(request, cell, seconds)
        if reply is None and self.manager.is_alive():
            self.manager.interrupt_kernel()
            self.is_lost = self._reply(request, cell, _SECONDS_TO_STOP) is None
            fault = "Out of time", f"it was still running after {seconds:g} s"
        elif reply is None or any(p["source"] == "ask_exit" for p in reply.get("payload", [])):
            self.is_lost = True
            fault = "The kernel died", "it was told to exit, crashed or ran out of memory"
        else:
            if reply["status"] == "error":
                cell.outputs.append(_error(reply["ename"], reply["evalue"]))
            return True
        cell.outputs.append(_error(*fault))
        return False

    def _reply(self, request: str, cell: NotebookNode, seconds: float) -> dict[str, Any] | None:
        deadline, receive = monotonic() + seconds, self.client.get_iopub_msg
        while monotonic() < deadline and self.manager.is_alive():
            with suppress(Empty):
                message = receive(timeout=0.2)
                kind, content = message["msg_type"], message["content"]
                if message["parent_header"].get("msg_id") != request:
                    continue
                if kind == "display_data":
                    cell.outputs.append(
                        NotebookNode(output_type=kind, metadata=content["metadata"])
                    )
                elif kind == "status" and content["execution_state"] == "idle":
                    receive = self.client.get_shell_msg  # every output has come
                elif kind == "execute_reply":
                    return content
        return None


def _error(name: str, words: str) -> NotebookNode:
    return new_output("error", ename=name, evalue=words, traceback=[])


@contextmanager
def _started(within: Path) -> Iterator[_Kernel]:
    manager, env = KernelManager(kernel_name="python3"), dict(os.environ)
    if data := env.get("LESSONS_DATA"):  # the kernel starts in another folder
        env["LESSONS_DATA"] = str(Path(data).expanduser().resolve())
    manager.start_kernel(
        cwd=within, env=env, extra_arguments=QUIET_KERNEL, stdout=DEVNULL, stderr=DEVNULL
    )
    client = manager.client()
    try:
        client.start_channels(hb=False)
        client.wait_for_ready(_SECONDS_TO_START)
        yield _Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
