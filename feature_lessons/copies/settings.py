"""Carry a learner's changes to a parameters cell, and only those, into today's."""

import ast
import re

_SETTING = re.compile(r"(\w+) *= *((?:\"[^\"]*\"|'[^']*'|[^#])*?) *(#.*)?")


def settings_in(source: str) -> dict[str, re.Match[str]]:
    """The lines that set a name: the name, the value and any comment are groups 1 to 3."""
    return {found[1]: found for found in map(_SETTING.fullmatch, source.splitlines()) if found}


def with_todays_defaults(theirs: str, old: str, new: str) -> str:
    """Their cell, in which each line or value that they had left alone is now today's."""
    before, now, lines = settings_in(old), settings_in(new), []
    for line in theirs.splitlines():
        own = _SETTING.fullmatch(line)
        if own and own[1] in before and _same(own[2], before[own[1]][2]):
            if own[1] not in now:
                continue
            is_their_comment = own[3] and own[3] != before[own[1]][3]
            line = f"{own[1]} = {now[own[1]][2]}  {own[3]}" if is_their_comment else now[own[1]][0]
        elif line.startswith("#") and line in old.splitlines() and line not in new.splitlines():
            continue
        lines.append(line)
    return "\n".join(lines)


def added_since(old: str, new: str, theirs: str) -> list[str]:
    """Today's lines that their cells lack: new comments, and settings that they don't set."""
    known, lines = settings_in(theirs), []
    for line in filter(None, new.splitlines()):
        setting = _SETTING.fullmatch(line)
        if setting[1] not in known if setting else line not in old.splitlines():
            lines.append(line)
    return lines


def _same(first: str, second: str) -> bool:
    try:
        return bool(ast.literal_eval(first) == ast.literal_eval(second))
    except (SyntaxError, ValueError, TypeError):
        return False
