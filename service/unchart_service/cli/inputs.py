"""The files that a command was given, and the name that each one's output gets."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from unchart.intake import SUFFIXES
from unchart.schema.errors import InvalidInput


@dataclass(frozen=True)
class Input:
    path: Path
    name: str  # what results call it
    stem: str  # its output's path under the output folder, without a suffix


def find_inputs(paths: Sequence[Path], out: Path | None) -> list[Input]:
    found = list({path.absolute(): (path, name) for given in paths for path, name in _under(given, out)}.values())
    if not found:
        raise InvalidInput(f"There are no images there. The endings read are {', '.join(sorted(SUFFIXES))}.")
    names = Counter(name for _, name in found)
    stems = _stems([name for _, name in found])
    return [
        Input(path, os.fsencode(path if names[name] > 1 else name).decode(errors="replace"), stem)
        for (path, name), stem in zip(found, stems, strict=True)
    ]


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
