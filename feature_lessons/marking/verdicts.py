"""The outcome of a check."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Verdict:
    """`status` is "correct", "not yet", "not attempted", for a missed prediction "surprise", or
    for a sealed test "opened".

    `mistake` names a known mistake, in the same words for every learner who makes it.
    """

    status: str
    message: str
    mistake: str = ""
    code: str = ""
    table: pd.DataFrame | None = None


class NotYet(Exception):
    """Raised at whichever step of marking finds a fault."""

    def __init__(self, detail: str, mistake: str = "", code: str = "") -> None:
        self.detail, self.mistake = detail, mistake
        self.verdict = Verdict("not yet", f"{mistake} {detail}".strip(), mistake, code)


def require(condition: Any, detail: str, mistake: str = "") -> None:
    if not condition:
        raise NotYet(detail, mistake)
