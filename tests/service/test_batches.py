"""Batches and archives."""

import io
import json
import tarfile
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.deployment import BLANK, WAIT, Deployment, chart_png
from tests.service.packing import declaring, tarred, zipped
from unchart.schema.errors import UnchartError
from unchart_service.uploads.archives import members
from unchart_service.uploads.spool import Part
from unchart_workers.layout import record_key


def unpacked(archive: bytes) -> dict[str, bytes]:
    part = Part(io.BytesIO(b"other" + archive + b"parts"), "archive", None, 5, len(archive))
    return {member.name: member.read() for member in members(part)}


def results(deployment: Deployment, batch_id: str, **query: str) -> list[dict]:
    return [
        json.loads(line)
        for line in deployment.http.get(f"/batches/{batch_id}/results", params=query).content.splitlines()
    ]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_one_bad_file_fails_alone(server: Deployment, pack) -> None:
    litter = {"__MACOSX/a/._b.png": b"x", "a/.DS_Store": b"x", "a/": b""}
    files = {unicodedata.normalize("NFD", "./a/café.png"): chart_png(), "a/notes.txt": b"hello", "blank.png": BLANK}
    answer = server.http.post("/batches", files={"archive": pack(litter | files)}, data={"metadata": "5"}, headers=WAIT)
    batch = answer.json()
    assert (answer.status_code, batch["status"], batch["total"]) == (200, "succeeded", 3)
    assert batch["counts"] == {"queued": 0, "running": 0, "succeeded": 1, "failed": 2, "canceled": 0}
    jobs = results(server, batch["id"])
    assert [(job["filename"], job["index"], job["metadata"], (job["error"] or {}).get("code")) for job in jobs] == [
        ("a/notes.txt", 1, 5, "unreadable_image"),
        ("a/café.png", 0, 5, None),
        ("blank.png", 2, 5, "no_chart_found"),
    ]
    server.http.delete(f"/jobs/{jobs[0]['id']}")
    assert results(server, batch["id"], after=jobs[0]["id"]) == jobs[1:]


def test_a_batch_exports_as_one_file_and_a_lost_result_spoils_only_its_job(server: Deployment) -> None:
    files = [("images", (name, chart_png())) for name in ("a.png", "b.png", "c.png")] + [("images", ("*d*", BLANK))]
    batch = server.http.post("/batches", files=files, headers=WAIT).json()
    path, jobs = f"/batches/{batch['id']}/results", results(server, batch["id"])
    header, *rows = server.http.get(path, params={"format": "csv"}).text.splitlines()
    alone = [server.http.get(f"/jobs/{job['id']}/result?format=csv").text.splitlines() for job in jobs[:3]]
    assert (header, rows) == (alone[0][0], [row for lines in alone for row in lines[1:]])
    markdown = server.http.get(path, params={"format": "markdown"}).text
    assert all(name in markdown for name in ("a.png", "b.png", "c.png", r"**\*d\*** was not read"))
    assert server.http.get(path, params={"format": "csv", "min_confidence": 1}).text.splitlines() == [header]
    assert [job["result"]["charts"] for job in results(server, batch["id"], min_confidence="1")[:3]] == [[]] * 3

    lost, cut = (server.settings.data_dir / "store" / record_key(job["id"], 1) for job in jobs[:2])
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:100])
    after = results(server, batch["id"])
    assert [(job["status"], job["error"]["code"]) for job in after[:2]] == [("failed", "result_missing")] * 2
    assert after[2:] == jobs[2:]
    assert server.http.get(f"/jobs/{jobs[0]['id']}/result").status_code == 410


def test_cancel_and_delete_cover_the_whole_batch(idle: Deployment) -> None:
    before = idle.blobs()
    batch = idle.http.post("/batches", files=[("images", (f"{n}.png", BLANK)) for n in range(250)]).json()
    assert (batch["status"], batch["counts"]["queued"]) == ("queued", 250)
    assert idle.http.post(f"/batches/{batch['id']}/cancel").json()["status"] == "canceled"
    jobs = results(idle, batch["id"])
    assert [(job["filename"], job["status"]) for job in jobs] == [(f"{n}.png", "canceled") for n in range(250)]
    assert idle.http.delete(f"/batches/{batch['id']}").status_code == 204
    assert idle.http.get(f"/jobs/{jobs[7]['id']}").status_code == 404
    assert idle.blobs() == before


def overlapping() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packing:
        packing.writestr("a.png", chart_png())
        packing.filelist *= 3
    return archive.getvalue()


REFUSED = {
    "climbs": (lambda: zipped({"a.png": BLANK, "../b.png": BLANK}), "invalid_input"),
    "climbs with backslashes": (lambda: zipped({"a\\..\\..\\b.png": BLANK}), "invalid_input"),
    "absolute": (lambda: tarred({"/b.png": BLANK}), "invalid_input"),
    "cut zip": (lambda: zipped({"a.png": BLANK})[:-30], "invalid_input"),
    "tar cut between files": (lambda: tarred({"a.png": BLANK, "b.png": BLANK}, "w")[:1024], "invalid_input"),
    "no files": (lambda: zipped({".DS_Store": b""}), "invalid_input"),
    "not an archive": (lambda: BLANK, "invalid_input"),
    "many files": (lambda: zipped({f"{n}": b"" for n in range(10_001)}, zipfile.ZIP_STORED), "too_large"),
    "overlapping entries": (overlapping, "invalid_input"),
    "bomb": (lambda: declaring(2**40), "too_large"),
    "header bomb": (lambda: declaring(2**32, tarfile.GNUTYPE_LONGNAME), "invalid_input"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_archive_is_refused_whole(idle: Deployment, name: str) -> None:
    pack, code = REFUSED[name]
    before = idle.blobs()
    assert idle.http.post("/batches", files={"archive": pack()}).json()["code"] == code
    assert idle.blobs() == before


def test_an_oversized_member_fails_alone(idle: Deployment) -> None:
    batch = idle.http.post("/batches", content=zipped({"big.png": bytes(26 * 2**20), "a.png": BLANK})).json()
    assert [job["error"]["code"] for job in results(idle, batch["id"])] == ["too_large"]
    assert batch["counts"]["queued"] == 1


def test_accents_survive_a_zip_that_does_not_declare_utf8() -> None:
    assert list(unpacked(zipped({"cafXX.png": BLANK}).replace(b"XX", "é".encode()))) == ["café.png"]


@given(st.sampled_from([zipped, tarred, lambda files: tarred(files, "w")[:3072]]), st.data())
def test_a_damaged_archive_never_crashes_the_reader(pack, data: st.DataObject) -> None:
    archive = bytearray(pack({"a/b.png": BLANK, "c.png": BLANK}))
    for place in data.draw(st.lists(st.integers(0, len(archive) - 1), max_size=4)):
        archive[place] = data.draw(st.integers(0, 255))
    try:
        assert len(unpacked(bytes(archive))) <= 2
    except UnchartError as error:
        assert error.code in ("invalid_input", "unreadable_image", "too_large")
