"""Time the helpers, lessons and reports beside their yardsticks, and print Markdown tables."""

import argparse
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import helpers

from . import classroom, commands, jobs, series_accuracy, table_accuracy
from .tables import series, table

MEDIUM, PAIRS, LARGE, WIDE = (20_000, 50), (20_000, 30), (1_000_000, 50), (2_000, 500)

# job, shape, kind, how many times faster than the peer it should be
PLAN: list[tuple[Any, tuple[int, int], str, float | None]] = [
    (jobs.vif, MEDIUM, "plain", 400),
    (jobs.vif, MEDIUM, "factors", None),
    (jobs.vif_by_inverse, MEDIUM, "plain", None),
    (jobs.vif_by_inverse, LARGE, "plain", None),
    (jobs.vif_pruning, MEDIUM, "plain", None),
    (jobs.correlation_pruning, MEDIUM, "plain", 10),
    (jobs.correlation_pruning, MEDIUM, "gaps", None),
    (jobs.correlation_ranking, MEDIUM, "plain", None),
    (jobs.correlated_pairs, MEDIUM, "plain", None),
    (jobs.forward_selection, MEDIUM, "plain", 300),
    (jobs.forward_selection_abess, MEDIUM, "plain", 10),
    (jobs.forward_selection_abess, WIDE, "plain", 2),
    (jobs.interactions, PAIRS, "plain", 150),
    (jobs.powers, PAIRS, "plain", None),
    (jobs.ablation, MEDIUM, "plain", None),
    (jobs.check_model, MEDIUM, "plain", None),
]


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The best of as many runs as fit in a second (at least one), and the answer."""
    times: list[float] = []
    while sum(times) < 1:
        start = perf_counter()
        answer = call()
        times.append(perf_counter() - start)
    return min(times), answer


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def at_most(ratio: float, limit: float) -> list[str]:
    return [f"{ratio:.2f}×", f"≤ {limit:g}×: {'met' if ratio <= limit else 'MISSED'}"]


def raced(job: Any, data: str, race: jobs.Race, target: float | None) -> list[str]:
    (ours, answer), (theirs, expected) = timed(race.ours), timed(race.peer)
    verdict = ""
    if target:
        verdict = f"{target}×: {'met' if theirs / ours >= target else 'MISSED'}"
    agree = "yes" if race.agree(answer, expected) else "DIFFER"
    name = job.__name__.removesuffix("_abess").removesuffix("_by_inverse").replace("_", " ")
    return [
        name,
        data,
        race.peer_name,
        duration(ours),
        duration(theirs),
        f"{theirs / ours:,.1f}×",
        verdict,
        agree,
    ]


def peers() -> Iterator[list[str]]:
    yield ["Job", "Table", "Peer", "Ours", "Theirs", "Faster by", "Target", "Agree"]
    for job, (rows, columns), kind, target in PLAN:
        data = f"{rows:,} × {columns} {kind}".removesuffix(" plain")
        yield raced(job, data, job(*table(rows, columns, kind)), target)
    for job in (jobs.lags, jobs.cycles, jobs.backtest):
        yield raced(job, "1,000,000 hours", job(series(1_000_000)), None)


def limits() -> Iterator[list[str]]:
    yield ["Job", "Ours", "Yardstick", "Ratio", "Target"]
    X, y = table(*LARGE)
    values = X.to_numpy()
    product = timed(lambda: values.T @ values)[0]
    calls = {
        "vif": partial(helpers.vif, X),
        "VIFPruner": partial(helpers.VIFPruner().fit, X),
        "CorrelationPruner": partial(helpers.CorrelationPruner().fit, X, y),
        "search_interactions": partial(helpers.search_interactions, X, y),
    }
    for name, call in calls.items():
        job = f"{name}, 1,000,000 × 50"
        if name != "search_interactions":
            ours = timed(call)[0]
            yield [
                job,
                duration(ours),
                f"X.T @ X, {duration(product)}",
                *at_most(ours / product, 3),
            ]
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        size = f"the table, {values.nbytes / 1e6:.0f} MB"
        yield [
            f"{job}, extra memory",
            f"{peak / 1e6:.0f} MB",
            size,
            *at_most(peak / values.nbytes, 2),
        ]
    for rows, columns in (PAIRS, LARGE):
        search = partial(helpers.search_interactions, *table(rows, columns))
        off, on = timed(partial(search, n_noise=0))[0], timed(search)[0]
        job = f"interactions with noise test, {rows:,} × {columns}"
        yield [job, duration(on), f"without, {duration(off)}", *at_most(on / off, 5)]


def whole_commands(cases: Callable[[], Iterator[commands.Timing]]) -> Iterator[list[str]]:
    yield ["Job", "Ours", "Yardstick", "Ratio", "Target"]
    for job, ours, yardstick, theirs, unit, limit in cases():
        yield [
            job,
            f"{ours:.1f} {unit}",
            f"{yardstick}, {theirs:.1f} {unit}",
            *at_most(ours / theirs, limit),
        ]


PARTS: dict[str, Callable[[], Iterator[list[str]]]] = {
    "peers": peers,
    "limits": limits,
    "lessons": partial(whole_commands, commands.lessons),
    "reports": partial(whole_commands, commands.reports),
    "marks": partial(whole_commands, classroom.marks),
    "tables": table_accuracy.tables,
    "ebm": table_accuracy.ebm,
    "series": series_accuracy.series,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    differ = False
    for part in parser.parse_args().only:
        print(f"\n## {part.capitalize()}\n")
        for number, row in enumerate(PARTS[part]()):
            print("| " + " | ".join(row) + " |", flush=True)
            if number == 0:
                print("|---" * len(row) + "|")
            differ |= "DIFFER" in row
    return int(differ)


if __name__ == "__main__":
    sys.exit(main())
