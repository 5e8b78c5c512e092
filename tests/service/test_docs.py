"""The examples in the README and the docs run as they are written."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deployment import WAIT, Deployment, chart_png, clean_environment
from tests.service.packing import zipped

ROOT = Path(__file__).parents[2]
PAGES = [path.relative_to(ROOT).as_posix() for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])]
PRELUDE = f'curl() {{ command curl --fail -sS "$@"; }}; unchart() {{ "{sys.executable}" -m unchart_service "$@"; }}\n'

needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")


def examples(page: str, language: str, url: str = "") -> list[str]:
    text = re.sub(r"(http://)?(127\.0\.0\.1|localhost):8000", url, (ROOT / page).read_text())
    return re.findall(rf"```{language}\n(.+?)```", text, re.DOTALL)


def shell(code: str, **variables: str) -> str:
    command = ["sh", "-ec", PRELUDE + code]
    run = subprocess.run(command, env=clean_environment() | variables, capture_output=True, text=True)
    assert run.returncode == 0, f"{code}\n{run.stderr}"
    return run.stdout


@pytest.fixture(autouse=True)
def _like_the_root(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Examples find `docs/` as they do from the repository's root, and what they write stays out of it."""
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")])
def test_the_python_examples_run(server: Deployment, page: str) -> None:
    for code in examples(page, "python", server.url):
        exec(compile(code, page, "exec"), {"__name__": "__main__"})


@needs_curl
def test_the_readmes_curl_line_reads_a_chart(server: Deployment) -> None:
    script = "".join(examples("README.md", "(?:sh|bash)", server.url)).replace("\\\n", "")
    [line, *_] = re.findall(r"^curl .*", script, re.MULTILINE)
    assert json.loads(shell(line))["result"]["charts"][0]["series"]


@needs_curl
@pytest.mark.parametrize("page", ["docs/api.md", "docs/cli.md"])
def test_the_shell_examples_run(server: Deployment, page: str) -> None:
    Path("charts").mkdir()
    for name in ("chart.png", "charts/a.png"):
        Path(name).write_bytes(chart_png())
    Path("charts.zip").write_bytes(zipped({"a.png": chart_png()}))
    job = server.http.post("/extract", content=chart_png(), headers=WAIT).json()
    batch = server.http.post("/batches", files={"images": chart_png()}).json()
    assert examples(page, "sh")
    shell("".join(examples(page, "sh", server.url)), JOB=job["id"], BATCH=batch["id"])
