"""The `unchart` command."""

import io
import json
import struct
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pandas
import pytest
from click.testing import CliRunner, Result
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.deployment import UNCHART, WAIT, Deployment, chart_png, free_port
from unchart.export.formats import Format
from unchart_service.cli import main
from unchart_service.cli.arguments import FORMATS
from unchart_service.cli.inputs import find_inputs
from unchart_service.cli.journal import NAME


def run(*arguments: object, **environment: str) -> Result:
    return CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)


def written(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("[!.]*.*")}


def job_count(server: Deployment) -> int:
    return len(server.http.get("/jobs?limit=1000").json()["jobs"])


@pytest.fixture
def charts(tmp_path: Path) -> Path:
    folder = tmp_path / "in"
    (folder / "a").mkdir(parents=True)
    for name, data in {"a/b.png": chart_png(), "c.png": chart_png(2, "bar"), "c.JPG": b"bad", "d.txt": b"x"}.items():
        (folder / name).write_bytes(data)
    return folder


def test_a_folder_is_mirrored_and_a_bad_file_fails_alone(charts: Path, tmp_path: Path) -> None:
    assert run("extract", charts, "--out", tmp_path / "out").exit_code == 1
    files = {name: json.loads(data) for name, data in written(tmp_path / "out").items()}
    assert sorted(files) == ["a/b.json", "c.JPG.json", "c.png.json"]
    assert files["c.JPG.json"]["code"] == "unreadable_image"
    assert files["a/b.json"] == json.loads(run("extract", charts / "a/b.png").stdout)


def test_csv_on_standard_output_has_one_header_whatever_reads_it(charts: Path, server: Deployment) -> None:
    text = run("extract", charts, "--format", "csv").stdout_bytes
    assert text.count(b"file,page") == 1
    assert {line.split(b",")[0] for line in text.splitlines()[1:]} == {b"a/b.png", b"c.png"}
    assert run("extract", charts, "--format", "csv", "--server", server.url).stdout_bytes == text
    assert (
        subprocess.run([*UNCHART, "extract", charts, "--format", "csv", "--jobs", "2"], capture_output=True).stdout
        == text
    )


@pytest.mark.parametrize("form", ["csv", "table", "markdown", "overlay", "crop", "wpd"])
def test_exports_equal_those_over_http(charts: Path, server: Deployment, form: str) -> None:
    job = server.http.post("/extract", files={"image": ("b.png", chart_png())}, headers=WAIT).json()
    over_http = server.http.get(f"/jobs/{job['id']}/result", params={"format": form}).content
    assert run("extract", charts / "a/b.png", "--format", form).stdout_bytes == over_http


def test_a_second_run_redoes_only_what_is_missing_or_changed(charts: Path, server: Deployment, tmp_path: Path) -> None:
    out = tmp_path / "out"
    command = ("extract", charts, "--out", out, "--server", server.url)
    assert run(*command).exit_code == 1
    first, jobs = written(out), job_count(server)
    assert (run(*command).exit_code, job_count(server)) == (1, jobs)

    notes = (out / NAME).read_text().splitlines()
    (out / NAME).write_text("\n".join(note for note in notes if '"sent"' in note) + '\n{"cut')
    (out / "a/b.json").unlink()
    run(*command)
    assert (written(out), job_count(server)) == (first, jobs)

    (charts / "c.JPG").write_bytes(chart_png())
    assert (run(*command).exit_code, job_count(server)) == (0, jobs + 1)


def test_every_format_is_offered() -> None:
    assert list(get_args(Format)) == FORMATS


def test_tables_of_many_files_are_one_table(charts: Path) -> None:
    table = pandas.read_csv(io.StringIO(run("extract", charts, "--format", "table").stdout))
    assert table.columns[:2].tolist() == ["file", "chart"]
    assert table["file"].unique().tolist() == ["c.png", "a/b.png"]


def test_min_confidence_leaves_out_charts_and_is_no_failure(charts: Path, tmp_path: Path) -> None:
    assert run("extract", charts / "a", "--format", "csv", "--min-confidence", 1).stdout.count("\n") == 1
    result = run("extract", charts / "a", "--format", "crop", "--min-confidence", 1, "--out", tmp_path / "out")
    assert (result.exit_code, written(tmp_path / "out")) == (0, {})


@pytest.fixture
def report(tmp_path: Path) -> Path:
    """Three pages with a chart each. The pixels of the second lie beyond the end of the file."""
    page, path = Image.open(io.BytesIO(chart_png())), tmp_path / "report.tif"
    page.save(path, save_all=True, append_images=[page, page])
    with Image.open(path) as saved:
        saved.seek(1)
        [start] = saved.tag_v2[273]
    sound, broken = (struct.pack("<HHII", 273, 4, 1, offset) for offset in (start, 2**30))
    path.write_bytes(path.read_bytes().replace(sound, broken))
    return path


def test_a_failed_page_is_named_and_fails_the_run(report: Path, server: Deployment, tmp_path: Path) -> None:
    remote = ("--server", server.url, "--out", tmp_path / "out")
    for further in ((), remote, remote):
        result = run("extract", report, "--format", "csv", *further)
        assert (result.exit_code, result.stderr.count("'report.tif', page 2: {")) == (1, 1)
    assert pandas.read_csv(tmp_path / "out/report.csv")["page"].unique().tolist() == [1, 3]


@pytest.mark.parametrize(("form", "later"), [("crop", "report.chart1.png"), ("overlay", "report.page3.png")])
def test_a_folder_gets_a_picture_of_every_chart(report: Path, tmp_path: Path, form: str, later: str) -> None:
    assert run("extract", report, "--pages", "1,3-3", "--format", form, "--out", tmp_path / "out").exit_code == 0
    assert sorted(written(tmp_path / "out")) == [later, "report.png"]


def test_options_come_from_a_file_as_windows_saves_it(report: Path, tmp_path: Path) -> None:
    (tmp_path / "options.json").write_text('{"pages": "3"}', "utf-8-sig")
    result = json.loads(run("extract", report, "--options", f"@{tmp_path}/options.json").stdout)
    assert [chart["page"] for chart in result["charts"]] == [3]
    assert run("extract", report, "--options", "@none.json").exit_code == 2


def test_a_wrong_key_stops_the_run(charts: Path, idle: Deployment) -> None:
    result = run("extract", charts, "--server", idle.url, UNCHART_API_KEY="eve")
    assert (result.exit_code, '"code":"unauthorized"' in result.stderr) == (1, True)


def test_an_input_is_never_overwritten(charts: Path) -> None:
    before = written(charts)
    assert run("extract", charts, "--out", charts, "--format", "overlay").exit_code == 2
    assert run("clean", charts, "--out", charts).exit_code == 2
    assert written(charts) == before


def test_an_unknown_option_or_a_bad_setting_is_named(charts: Path) -> None:
    assert "'colour'" in json.loads(run("extract", charts, "--options", '{"colour": 1}').stderr)["detail"]
    assert "UNCHART_BACKEND" in json.loads(run("doctor", UNCHART_BACKEND="abacus").stderr)["detail"]


def test_clean_writes_each_page(tmp_path: Path) -> None:
    page = Image.new("RGB", (80, 60), "white")
    page.save(tmp_path / "scan.tif", save_all=True, append_images=[page])
    assert run("clean", tmp_path / "scan.tif", "--out", tmp_path / "out").exit_code == 0
    assert sorted(written(tmp_path / "out")) == ["scan.page2.png", "scan.png"]


def test_doctor_checks_every_part(tmp_path: Path) -> None:
    result = run("doctor", UNCHART_DATA_DIR=str(tmp_path), UNCHART_MIN_FREE_MB="0")
    assert result.exit_code == 0
    assert all(f"ok    {part}:" in result.stdout for part in ("redis", "store", "models", "backend cpu"))
    assert run("doctor", UNCHART_DATA_DIR=str(tmp_path), UNCHART_REDIS_URL=f"unix://{tmp_path}/none").exit_code == 1


def test_help_imports_nothing_heavy() -> None:
    code = "import sys, unchart_service.cli; print({'numpy', 'pydantic', 'celery', 'fastapi'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@given(st.lists(st.lists(st.sampled_from(["b", "B", "png", "2"]), min_size=1, max_size=3).map(".".join), min_size=1))
def test_no_two_inputs_share_an_output(names: list[str]) -> None:
    inputs = find_inputs([Path(f"/no/such/{n}", name) for n, name in enumerate(names)], None)
    assert len({source.stem.casefold() for source in inputs}) == len(names)


def test_health_tells_whether_a_part_is_up(server: Deployment, idle: Deployment) -> None:
    assert [run("health", "gateway", "--port", port).exit_code for port in (server.port, free_port())] == [0, 1]
    assert run("health", "worker", UNCHART_REDIS_URL=idle.given["redis_url"]).exit_code == 1
