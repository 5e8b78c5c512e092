"""The files that a command was given, and the name that each one's output gets."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from unchart.intake import SUFFIXES
from unchart.schema.errors import InvalidInput, InvalidOptions

_URL = re.compile("(https?|s3)://", re.IGNORECASE)


@dataclass(frozen=True)
class Input:
    location: Path | str  # a file, or a URL
    name: str  # what results call it
    stem: str  # its output's path under the output folder, without a suffix


def find_inputs(given: Sequence[Path | str], out: Path | None, urls: bool = False) -> list[Input]:
    """The files among and under the given paths, each once. URLs are refused unless `urls` is set."""
    unique: dict[Path | str, tuple[Path | str, str]] = {}
    for each in given:
        if isinstance(each, str) and _URL.match(each):
            unique[each] = each, _name_in(each, urls)
        else:
            unique |= {path.absolute(): (path, name) for path, name in _under(Path(each), out)}
    found = list(unique.values())
    if not found:
        raise InvalidInput(f"There are no images there. The endings read are {', '.join(sorted(SUFFIXES))}.")
    names = Counter(name for _, name in found)
    stems = _stems([name for _, name in found])
    return [
        Input(location, _called(location, name, names[name] > 1), stem)
        for (location, name), stem in zip(found, stems, strict=True)
    ]


def _name_in(url: str, allowed: bool) -> str:
    """A file name for the URL, from the end of its path."""
    if not allowed:
        raise InvalidOptions("Only a server fetches URLs. Use `unchart extract --server`, or download the file.")
    if url.startswith("s3://") and url.endswith("/"):
        raise InvalidOptions("A prefix names many files. Use `unchart submit` and then `unchart export`.")
    try:
        last = unquote(urlsplit(url).path.rpartition("/")[2])
    except ValueError as error:
        raise InvalidOptions(f"A URL is malformed ({error}). Correct it.") from None
    return re.sub(r"[^\w. ()+,=-]", "_", last)[-60:].lstrip(".") or "download"


def _called(location: Path | str, name: str, shared: bool) -> str:
    if isinstance(location, str):
        from unchart_workers.sources import shown

        return shown(location)
    return os.fsencode(location if shared else name).decode(errors="replace")


def _under(given: Path, out: Path | None) -> Iterator[tuple[Path, str]]:
    """An output folder inside the input is left out, or a second run would read its own overlays."""
    if not given.is_dir():
        yield given, given.name
        return
    skipped = out.resolve() if out else None
    for folder, folders, files in os.walk(given, onerror=_unlistable):
        folders[:] = sorted(name for name in folders if name != "__MACOSX" and Path(folder, name).resolve() != skipped)
        for name in sorted(files):
            path = Path(folder, name)
            if path.suffix.lower() in SUFFIXES and not name.startswith("._"):
                yield path, path.relative_to(given).as_posix()


def _unlistable(error: OSError) -> None:
    raise InvalidInput(f"Cannot list {error.filename}: {error.strerror}. Correct its permissions, or leave it out.")


def _stems(names: Sequence[str]) -> list[str]:
    """Names that would share a stem keep their suffix, then get a number. Some disks ignore case, so this does too."""
    short = [name.removesuffix(PurePosixPath(name).suffix) for name in names]
    shared = Counter(stem.casefold() for stem in short)
    tries: Counter[str] = Counter()
    stems = []
    for name, stem in zip(names, short, strict=True):
        wanted = chosen = name if shared[stem.casefold()] > 1 else stem
        while tries[chosen.casefold()]:
            tries[wanted.casefold()] += 1
            chosen = f"{wanted}.{tries[wanted.casefold()]}"
        tries[chosen.casefold()] = 1
        stems.append(chosen)
    return stems
