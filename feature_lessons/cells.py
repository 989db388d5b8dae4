"""Facts about a notebook's cells that can be had without running them, or importing much."""

import ast
import hashlib
import re
import symtable
from functools import cache
from typing import Any, NamedTuple

_CHECK = re.compile(r"""^[^#\n]*\blesson\.check\(\s*["'](\w+)["']""", re.MULTILINE)
FINISHED = {"correct", "surprise", "opened"}  # a prediction is finished once it has been made


def exercise_in(cell: Any) -> str | None:
    """The name of the exercise that a cell checks."""
    found = _CHECK.search("".join(cell["source"])) if cell["cell_type"] == "code" else None
    return found[1] if found else None


def code_before_check(cell: Any) -> str:
    return "".join(cell["source"]).split("lesson.check(")[0].strip()


def records_in(cell: Any) -> list[dict[str, Any]]:
    """What each check left in a cell's outputs. Format 2 gave no name or version."""
    found = [output.get("metadata", {}) for output in cell.get("outputs", [])]
    return [{"name": exercise_in(cell), "version": 1, **one} for one in found if "exercise" in one]


def has_tag(cell: Any, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", [])


def fingerprint(source: str) -> str:
    return hashlib.sha256(source.strip().encode()).hexdigest()[:8]


class Names(NamedTuple):
    """The notebook's names that a cell needs, those that it sets, and those that it changes."""

    reads: set[str]
    defines: set[str]
    changes: set[str]


@cache
def names_in(source: str) -> Names:
    code = re.sub(r"^\s*[%!].*|\?+$", "", source, flags=re.MULTILINE)  # IPython's own syntax
    try:
        tree, scopes = ast.parse(code), [symtable.symtable(code, "cell", "exec")]
    except SyntaxError:
        return Names({"valid syntax"}, set(), set())
    assigned = {symbol.get_name() for symbol in scopes[0].get_symbols() if symbol.is_assigned()}
    imported = {symbol.get_name() for symbol in scopes[0].get_symbols() if symbol.is_imported()}
    for scope in scopes:
        scopes += scope.get_children()
    symbols = [symbol for scope in scopes for symbol in scope.get_symbols()]
    reads = {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
    altered = set()
    for node in ast.walk(tree):  # as in table["new"] = ...
        if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            altered |= {name.id for name in ast.walk(node.value) if isinstance(name, ast.Name)}
    return Names(reads - assigned - imported, assigned | imported, assigned | altered)
