"""The outcome of a check."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..cells import FINISHED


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

    @property
    def is_finished(self) -> bool:
        return self.status in FINISHED


class NotYet(Exception):
    """Raised at whichever step of marking finds a fault.

    A `detail` that starts in lower case, or with "I", goes on from "On the lesson's table,".
    """

    def __init__(self, detail: str, mistake: str = "", code: str = "") -> None:
        self.detail, self.mistake, self.code = detail, mistake, code
        self.verdict = Verdict("not yet", f"{mistake} {detail}".strip(), mistake, code)


def require(condition: Any, detail: str, mistake: str = "") -> None:
    if not condition:
        raise NotYet(detail, mistake)
