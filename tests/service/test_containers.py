"""What the linters of the container files do not check: that their files and commands exist."""

import json
import re
from pathlib import Path

import pytest

from unchart_service.cli import main

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["Dockerfile", "Dockerfile.gpu"])
def test_every_copied_path_is_in_the_build_context(name: str) -> None:
    allowed = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for line in re.findall(r"^COPY (.+) \S+$", (ROOT / name).read_text(), re.MULTILINE):
        assert all(source in allowed and (ROOT / source).exists() for source in line.split())


@pytest.mark.parametrize("name", ["Dockerfile", "Dockerfile.gpu", "docker-compose.yml"])
def test_every_command_parses(name: str) -> None:
    commands = [json.loads(text) for text in re.findall(r"(?:CMD|command:|test:) (\[.+\])", (ROOT / name).read_text())]
    ours = [
        [word for word in words if word not in ("CMD", "unchart")] for words in commands if "redis" not in str(words)
    ]
    assert ours
    for command, *arguments in ours:
        main.commands[command].make_context(command, arguments)


def test_compose_publishes_only_the_gateway_and_only_to_this_machine() -> None:
    assert re.findall(r"ports: (.+)", (ROOT / "docker-compose.yml").read_text()) == ['["127.0.0.1:8000:8000"]']
