"""`lessons progress --rerun`: mark what a room's code does now."""

from concurrent.futures import as_completed

from ..copies.afresh import Rerun
from ..copies.marks import DAMAGE, Work
from ..copies.progress import Room, tell
from .side_by_side import jobs_for, side_by_side


def rerun(saved: Room, jobs: int | None, seconds: int) -> Room:
    room = {folder: Work(damaged=[*w.damaged], opened=w.opened) for folder, w in saved.items()}
    runs = []
    for folder, work in room.items():
        for path in saved[folder].notebooks:
            try:
                runs.append(Rerun(path))
            except DAMAGE:
                tell(f"lessons: {path} is damaged or from a later release, and was skipped.")
                work.damaged.append(path)
    # The slowest go first, so that no core is left waiting for one at the end.
    queue = [run for run in runs if run.cells]
    queue.sort(key=lambda run: (run.may_hang, len(run.cells)), reverse=True)
    tell(f"Notebooks with answers to run: {len(queue)}. A cell may take up to {seconds} s.")

    def ran(run: Rerun) -> Rerun:
        run.run(seconds)
        return run

    with side_by_side(ran, queue, jobs_for(len(queue), jobs)) as futures:
        for place, future in enumerate(as_completed(futures), 1):
            run = future.result()
            tell(f"[{place}/{len(queue)}] {run.path}", *run.remarks)
    for run in runs:
        run.add_to(room[run.path.parent])
    return room
