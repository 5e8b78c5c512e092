"""The examples in the API and command line pages run as they are written."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deployment import WAIT, Deployment, chart_png, clean_environment
from tests.service.packing import zipped

DOCS = Path(__file__).parents[2] / "docs"
PRELUDE = f'curl() {{ command curl --fail -sS "$@"; }}; unchart() {{ "{sys.executable}" -m unchart_service "$@"; }}\n'


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
@pytest.mark.parametrize("page", ["api.md", "cli.md"])
def test_the_examples_run(server: Deployment, tmp_path: Path, page: str) -> None:
    (tmp_path / "charts").mkdir()
    for name, data in {
        "chart.png": chart_png(),
        "charts/a.png": chart_png(),
        "charts.zip": zipped({"a.png": chart_png()}),
    }.items():
        (tmp_path / name).write_bytes(data)
    environment = clean_environment() | {
        "JOB": server.http.post("/extract", content=chart_png(), headers=WAIT).json()["id"],
        "BATCH": server.http.post("/batches", files={"images": chart_png()}).json()["id"],
    }
    text = (DOCS / page).read_text().replace("http://127.0.0.1:8000", server.url)
    examples = re.findall(r"```(sh|python)\n(.+?)```", text, re.DOTALL)
    assert examples
    for language, code in examples:
        command = ["sh", "-ec", PRELUDE + code] if language == "sh" else [sys.executable, "-c", code]
        run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert run.returncode == 0, f"{code}\n{run.stderr.decode()}"
