"""The `lessons` command. Each subcommand imports its own work, so that help is instant."""

import argparse
import io
import sys
from pathlib import Path

_SECONDS_A_CELL = 180
# Options of `lessons report` that become parameters of notebook 08 or 09.
REPORT_OPTIONS = {
    "ignore": "columns to leave out, separated by commas",
    "keep": "columns to use even if they look like an identifier or a leak",
    "group": "column whose rows belong together: kept in one fold, or with --time one series each",
    "predict": "a file of new rows to predict; also writes predictions.csv",
    "predict-sheet": "with --predict: the Excel sheet that holds the new rows",
    "horizon": "with --time: how many steps to forecast",
    "season": "with --time: the number of steps in a cycle, if the dates don't say",
    "holidays": "with --time: a country or region whose holidays count, such as CH or CH-ZH",
    "step": "with --time: minute, hour, day, 'business day', week, 'half month', month, quarter"
    " or year",
    "repeats": "with --time: 'sum' or 'mean' of the rows that share a date",
    "missing": "further marks of a missing value, separated by commas, as in --missing=-9999",
    "text": "columns to read as labels, whatever they look like",
    "codes": "'keep' reads values such as -9999 as real numbers",
    "decimal": "the decimal mark, '.' or ','",
    "date-order": "'day-first', 'month-first' or 'year-first'",
    "header-row": "the number of the row that holds the column names, from 1",
    "sheet": "the Excel sheet to read",
    "separator": "the character between cells",
    "encoding": "the text encoding, such as cp1250",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lessons", description="A course on features for regression.")
    commands = parser.add_subparsers(dest="command", required=True)

    run = commands.add_parser("run", help="execute notebooks and check their published figures")
    run.add_argument("numbers", nargs="*", metavar="NUMBER", help="which ones (default: all)")
    run.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder in runs/")
    run.add_argument("--jobs", type=int, metavar="N", help="how many at once (default: one a core)")
    run.add_argument("--verbose", action="store_true", help="list every published figure")
    run.add_argument(
        "-p",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a parameter",
    )

    start = commands.add_parser("start", help="make a working copy and open JupyterLab")
    start.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="default: my-lessons")
    start.add_argument("--no-launch", action="store_true", help="only make the copy")
    start.add_argument("--solved", action="store_true", help="fill in the solutions")
    start.add_argument("--update", action="store_true", help="bring an earlier copy up to date")

    progress = commands.add_parser("progress", help="who has done what, from saved notebooks")
    progress.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="learners' copies")
    progress.add_argument("--csv", type=Path, metavar="FILE", help="also write each mark to a file")
    progress.add_argument(
        "--rerun",
        action="store_true",
        help="mark what the code does now, on scratch copies. This runs learners' code with your "
        "rights: it can read, change or send whatever you can",
    )
    progress.add_argument(
        "--time-limit",
        type=int,
        metavar="SECONDS",
        help=f"with --rerun: how long one cell may take (default: {_SECONDS_A_CELL})",
    )
    progress.add_argument(
        "--jobs", type=int, metavar="N", help="with --rerun: how many at once (default: one a core)"
    )

    fetch = commands.add_parser("fetch", help="download the two remote data sets")
    fetch.add_argument("--to", type=Path, metavar="DIR", help="default: your cache")

    report = commands.add_parser("report", help="run the course's checks on your own file")
    report.add_argument("file", metavar="FILE", help="CSV, TSV, Excel or Parquet")
    report.add_argument("--target", required=True, metavar="NAME", help="the column to predict")
    report.add_argument("--time", metavar="A[,B]", help="the date column(s); makes it a forecast")
    report.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder in reports/")
    for option, purpose in REPORT_OPTIONS.items():
        report.add_argument(f"--{option}", help=purpose)
    return parser


def _progress(options: argparse.Namespace) -> int:
    from ..copies.progress import progress

    if not options.rerun:
        if options.time_limit is not None or options.jobs is not None:
            raise ValueError("--time-limit and --jobs need --rerun.")
        return progress(options.folders, options.csv)
    from helpers.arguments import require_count

    from .rerunning import rerun

    seconds = _SECONDS_A_CELL if options.time_limit is None else options.time_limit
    require_count("--time-limit", seconds)
    return progress(options.folders, options.csv, lambda room: rerun(room, options.jobs, seconds))


def _dispatch(options: argparse.Namespace) -> int:
    if options.command == "run":
        from .running import run

        return run(options.numbers, options.out, dict(options.p), options.jobs, options.verbose)
    if options.command == "start":
        from ..copies.working_copy import start

        return start(options.folder, not options.no_launch, options.solved, options.update)
    if options.command == "progress":
        return _progress(options)
    if options.command == "fetch":
        from helpers.datasets.downloads import fetch

        print(*fetch(options.to), sep="\n")
        if options.to:
            print("To use these files, set LESSONS_DATA to that folder.")
        return 0
    from .reporting import report

    given = {name: value for name, value in vars(options).items() if value is not None}
    del given["command"]
    return report(given.pop("out", None), given)


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can print R²
    options = _parser().parse_args(arguments)
    try:
        return _dispatch(options)
    except (ValueError, OSError) as error:
        print(f"lessons: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("lessons: interrupted", file=sys.stderr)
        return 130
