"""Dates that are not printed, written as the printed ones beside them are."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime

from unchart.notation.locales import ENGLISH_MONTHS

Writer = Callable[[datetime], str]

_MONTHS = ENGLISH_MONTHS.title().split()
_FIELDS: tuple[Writer, ...] = (
    lambda moment: str(moment.year),
    lambda moment: f"{moment.year % 100:02}",
    lambda moment: _MONTHS[moment.month - 1][:3],
    lambda moment: _MONTHS[moment.month - 1],
    lambda moment: f"{moment.month:02}",
    lambda moment: str(moment.month),
    lambda moment: str((moment.month + 2) // 3),
    lambda moment: f"{moment.day:02}",
    lambda moment: str(moment.day),
    lambda moment: f"{moment.hour:02}",
    lambda moment: str(moment.hour),
    lambda moment: f"{moment.minute:02}",
    lambda moment: f"{moment.second:02}",
)


def written_like(labels: Sequence[str], moments: Sequence[datetime], others: Sequence[datetime]) -> list[str] | None:
    """`others` in the pattern that gives each label from its moment. None if none does, or two come out alike."""
    split = [re.split(r"(\d+|[^\W\d]+)", label) for label in labels]
    if len({len(parts) for parts in split}) > 1:
        return None
    columns = []
    for printed in zip(*split, strict=True):
        field = next((field for field in _FIELDS if tuple(map(field, moments)) == printed), None)
        if not field and (len(set(printed)) > 1 or printed[0].isdigit()):
            return None
        columns.append([field(moment) if field else printed[0] for moment in others])
    written = ["".join(parts) for parts in zip(*columns, strict=True)]
    return written if len({*written, *labels}) == len(others) + len(set(labels)) else None
