"""What the commands share. Nothing here is slow to import, so that `--help` is instant."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from unchart_workers.settings import Settings

FOLDER = click.Path(file_okay=False, path_type=Path)
COUNT = click.IntRange(min=1)
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def default_processes() -> int:
    return min(8, cores())


def read_settings() -> "Settings":
    from unchart_workers import settings

    return settings.read_settings()
