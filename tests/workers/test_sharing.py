"""The pages of a long file, spread over processes."""

import io
from collections.abc import Sequence

import pytest
from PIL import Image

import unchart
from tests.deployment import chart_png
from unchart.extraction import Part
from unchart.schema.result import PageInfo
from unchart_workers import janitor
from unchart_workers.errors import Canceled, TimedOut
from unchart_workers.handlers import extract
from unchart_workers.handling import Task
from unchart_workers.layout import JOBS, id_of, input_key
from unchart_workers.ledger.client import Ledger
from unchart_workers.runner import Runner
from unchart_workers.settings import Settings
from unchart_workers.sharing import read_shared


def blank(numbers: Sequence[int]) -> Part:
    return Part(pages=[PageInfo(page=number, width=1, height=1) for number in numbers], charts=[])


@pytest.fixture
def task(ledger: Ledger, enter) -> Task:
    enter(long=True, kind="extract")
    return Task(ledger.claim("w", 1), b"", ledger)


def test_a_file_read_by_two_processes_gives_what_one_gives(ledger: Ledger, task: Task, monkeypatch) -> None:
    chart, empty, file = Image.open(io.BytesIO(chart_png())), Image.new("RGB", (90, 60), "white"), io.BytesIO()
    chart.save(file, "TIFF", save_all=True, append_images=[*[empty] * 5, chart, *[empty] * 5, chart])
    ledger.store.put(input_key(task.job.id), file.getvalue())
    read_pages, helped = extract.read_pages, []

    def read_while_another_helps(*arguments):
        if part := ledger.claim("w", 2):
            Runner(ledger, Settings()).run(part)
            helped.append(ledger.get(part.id, "ann").status)
        return read_pages(*arguments)

    monkeypatch.setattr(extract, "read_pages", read_while_another_helps)
    result = extract.handle(Task(task.job, file.getvalue(), ledger)).result
    assert (result.model_dump(), helped) == (unchart.extract(file.getvalue()).model_dump(), ["succeeded"] * 2)
    janitor.remove_expired(ledger)
    assert {id_of(key) for key in ledger.store.sizes(JOBS)} == {task.job.id}


def test_a_part_that_fails_elsewhere_is_read_here_and_other_work_goes_first(ledger: Ledger, task: Task, enter) -> None:
    progress = []

    def read(numbers: Sequence[int]) -> Part:
        progress.append(ledger.get(task.job.id, "ann").as_job().progress.model_dump())
        if len(progress) == 1:
            assert enter(1) == [ledger.claim("w", 3).id]
            assert ledger.claim("w", 2).kind == "part"
            ledger.blame("w", next(claim for claim in ledger.claims("w") if claim.pid == 2), TimedOut("Too slow."))
        return blank(numbers)

    assert read_shared(task, range(1, 15), read) == blank(range(1, 15))
    assert progress == [{"done": done, "total": 14} for done in (0, 4, 8, 12)]


def test_a_canceled_job_stops_between_pages_and_its_parts_do_nothing(ledger: Ledger, task: Task) -> None:
    with pytest.raises(Canceled):
        read_shared(task, range(1, 15), lambda numbers: ledger.cancel(task.job.id, "ann") and blank(numbers))
    Runner(ledger, Settings()).run(part := ledger.claim("w", 2))
    assert ledger.get(part.id, "ann").code == "canceled"
