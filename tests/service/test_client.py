"""The Python client, and the commands that are built on it."""

import io
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from tests.deployment import BLANK, WAIT, Deployment, chart_png
from tests.service.test_cli import run, written
from unchart_service.client import Client, ServerError, api
from unchart_workers.errors import Unavailable


@contextmanager
def serving(answer):
    """A server on loopback. `answer(path)` gives the body and the length to declare."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body, length = answer(self.path)
            self.send_response(200 if body is not None else 404)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def site():
    files = {"/a.png": chart_png(), "/b/a.png": chart_png(2, "bar"), "/blank.png": BLANK}
    with serving(lambda path: (body := files.get(path.partition("?")[0]), len(body or b""))) as url:
        yield url


@pytest.fixture(scope="module")
def fetching(site):
    with Deployment(source_allow=site) as deployment:
        deployment.serve()
        yield deployment


@pytest.fixture
def client(fetching):
    with Client(fetching.url) as client:
        yield client


def test_a_url_gives_what_its_file_does(client, site):
    assert client.extract(f"{site}/a.png") == client.extract(chart_png())


def test_a_batch_of_urls_is_listed_and_exported(client, site, monkeypatch):
    monkeypatch.setattr(api, "PAGE_ENTRIES", 2)
    batch = client.submit_urls(f"{site}/{name}" for name in ("a.png", "b/a.png", "blank.png"))
    text = b"".join(client.download_batch(batch.id)).decode()
    assert {line.split(",")[0] for line in text.splitlines()} == {"file", f"{site}/a.png", f"{site}/b/a.png"}
    markdown = [b"".join(client.download_batch(batch.id, "markdown", least)) for least in (None, 1)]
    assert [text.count(b"## ") for text in markdown] == [2, 0]
    assert [job.index for job in client.jobs(batch.id)] == [2, 1, 0]
    assert [job.index for job in client.jobs(batch.id, "failed")] == [2]
    assert list(client.jobs(batch.id, max_confidence=0)) == []
    assert next(client.batches()).id == batch.id


def test_a_prefix_that_is_not_allowed_is_refused(fetching):
    assert '"code":"forbidden"' in run("submit", "s3://reports/2020/", "--server", fetching.url).stderr


def test_a_correction_is_guarded_and_keeps_the_first_reading(client):
    job = client.job(client.submit(chart_png()).id, wait=True)
    first = client.download(job.id)
    job.result.charts[0].series[0].name = "Corrected"
    assert client.correct(job.id, job.result.charts, job.etag).result.charts[0].reviewed
    with pytest.raises(ServerError) as refusal:
        client.correct(job.id, [], job.etag)
    assert refusal.value.code == "edit_conflict"
    assert b"Corrected" in client.download(job.id, "csv", min_confidence=1)
    assert client.download(job.id, original=True) == first
    assert client.input(job.id) == chart_png()
    assert Image.open(io.BytesIO(client.input(job.id, 1))).size == (job.result.image.width, job.result.image.height)


def test_items_are_listed_and_removed_whatever_their_ids(client, fetching):
    ids = ["a/b c.png", "..", "50%?#", 7, "kept"]
    fetching.http.post("/collections/mine/items", json=[{"id": id, "values": [1, 3, 2, 5]} for id in ids], headers=WAIT)
    assert {item.id for item in client.items("mine")} == set(ids)
    for id in ids[:3]:
        client.remove_item("mine", id)
    assert run("items", "mine", "--remove", 7, "--server", fetching.url).exit_code == 0
    assert json.loads(run("items", "mine", "--server", fetching.url).stdout)["id"] == "kept"


def test_results_that_keep_breaking_off_end_with_the_patience(monkeypatch):
    head = {"id": "1", "kind": "extract", "status": "succeeded", "created_at": "2020-01-01T00:00:00Z"}
    asked, now = [], [1.0]

    def answer(path):
        if "results" not in path:
            return (body := json.dumps(head | {"total": 2, "counts": {}}).encode()), len(body)
        asked.append(path)
        return (b"" if "after" in path else json.dumps(head).encode() + b"\n"), 10_000

    def sleep(seconds):
        now[0] += seconds

    monkeypatch.setattr(api, "time", SimpleNamespace(monotonic=lambda: now[0], sleep=sleep))
    with serving(answer) as url, Client(url, patience=5) as client:
        results = client.results("b")
        assert next(results).id == "1"
        with pytest.raises(Unavailable, match="break off after job 1"):
            next(results)
    assert (now[0] - 1, len(asked)) == (5, 6)


def test_extract_takes_urls_beside_files(fetching, site, tmp_path: Path):
    (tmp_path / "c.png").write_bytes(chart_png())
    given = [f"{site}/a.png?token=secret", tmp_path / "c.png", f"{site}/b/a.png", f"{site}/none.png"]
    result = run("extract", *given, "--out", tmp_path / "out", "--format", "crop", "--server", fetching.url)
    files = written(tmp_path / "out")
    assert (result.exit_code, sorted(files)) == (1, ["a.png.2.png", "a.png.png", "c.png", "none.json"])
    assert files["a.png.png"] == files["c.png"]
    assert run("extract", given[0]).exit_code == 2
    assert "secret" not in run("extract", given[0], "--format", "csv", "--server", fetching.url).stdout


def test_a_batch_is_reviewed_from_the_command_line(fetching, site, tmp_path: Path):
    def call(*arguments):
        return run(*arguments, "--server", fetching.url)

    batch = call("submit", f"{site}/a.png", f"{site}/blank.png").stdout.strip()
    exported = call("export", batch, "--format", "csv")
    assert (exported.exit_code, "no_chart_found" in exported.stderr, "a.png,1,0,0" in exported.stdout) == (
        1,
        True,
        True,
    )
    assert json.loads(call("batches").stdout.splitlines()[0])["id"] == batch
    job = json.loads(call("jobs", "--batch", batch, "--status", "succeeded").stdout)["id"]
    assert call("input", job).stdout_bytes == chart_png()

    result = json.loads(call("export", job).stdout)
    result["charts"][0]["title"] = "Checked"
    (tmp_path / "edited.json").write_text(json.dumps(result), "utf-8-sig")
    assert call("correct", job, tmp_path / "edited.json").exit_code == 0
    assert "edit_conflict" in call("correct", job, tmp_path / "edited.json", "--if-match", '"stale"').stderr
    assert "## Checked" in call("export", batch, "--format", "markdown", "--min-confidence", 1).stdout
    assert "Checked" not in call("export", job, "--format", "markdown", "--original").stdout
    assert call("export", batch, "--format", "crop").exit_code == 2
