"""ggplot2, through the R script beside this file."""

import json
import os
import subprocess
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from training.generator.fonts import printed
from training.programs.spec import Spec


def draw(specs: list[Spec], folder: Path) -> Iterator[tuple[bytes, int]]:
    (folder / "specs.json").write_text(json.dumps([asdict(spec.worded(printed)) for spec in specs]))
    script, environment = Path(__file__).with_suffix(".R"), os.environ | {"LC_ALL": "C.UTF-8"}
    subprocess.run(["Rscript", script], cwd=folder, env=environment, capture_output=True, check=True)
    return (((folder / f"{index}.pdf").read_bytes(), 1) for index in range(len(specs)))
