"""The published API description matches the app, and the app keeps to it."""

import subprocess
import sys
from pathlib import Path

from tests.deployment import Deployment
from unchart_service.app import openapi_text

SPEC = Path(__file__).parents[2] / "openapi" / "openapi.json"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"


def test_the_committed_document_is_current() -> None:
    assert SPEC.read_text() == openapi_text(), "Run `make openapi`."


def test_schemathesis_finds_no_fault(idle: Deployment, tmp_path: Path) -> None:
    """With no worker no job ends, so no generated webhook is ever called. /readyz is 503 here by design."""
    command = [sys.executable, "-m", "schemathesis.cli", "run", str(SPEC), "--url", idle.url, "--checks", CHECKS]
    command += ["--header", "Authorization: Bearer bob", "--header", "Prefer: wait=0", "--exclude-path", "/readyz"]
    command += ["--exclude-path-regex", "cancel", "--exclude-method", "DELETE"]
    command += ["--phases", "fuzzing", "--max-examples", "8", "--seed", "1", "--suppress-health-check", "all"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]
