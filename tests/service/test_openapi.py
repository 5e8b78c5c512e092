"""The published API description matches the app, and the app keeps to it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.deployment import Deployment
from unchart_service.app import openapi_text

SPEC = Path(__file__).parents[2] / "openapi" / "openapi.json"
EXAMPLES = os.environ.get("SCHEMATHESIS_EXAMPLES")  # with a number, every phase runs


def without_webhooks(node: object) -> object:
    """So that no generated URL can ever be called."""
    if isinstance(node, dict):
        return {key: without_webhooks(value) for key, value in node.items() if key != "webhook"}
    if isinstance(node, list):
        return [without_webhooks(item) for item in node if not isinstance(item, dict) or item.get("name") != "webhook"]
    return node


def test_the_committed_document_is_current() -> None:
    assert SPEC.read_text() == openapi_text(), "Run `make openapi`."


def test_schemathesis_finds_no_fault(idle: Deployment, tmp_path: Path) -> None:
    """Random bytes are valid by the schema but are no image, and /readyz is 503 here because no worker runs."""
    (tmp_path / "spec.json").write_text(json.dumps(without_webhooks(json.loads(openapi_text()))))
    command = [sys.executable, "-m", "schemathesis.cli", "run", "spec.json", "--url", idle.url, "--seed", "1"]
    command += ["--checks", "all", "--exclude-checks", "positive_data_acceptance", "--exclude-path", "/readyz"]
    command += ["--header", "Authorization: Bearer bob", "--header", "Prefer: wait=0", "--suppress-health-check", "all"]
    command += ["--max-examples", EXAMPLES] if EXAMPLES else ["--max-examples", "8", "--phases", "fuzzing"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-12000:] + run.stderr[-2000:]
    print(run.stdout[-600:])
