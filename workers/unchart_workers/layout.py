"""Where things lie in the store. Format 2 adds the marker, the cards, edits and secrets to the blobs of format 1."""

from unchart_workers.jobs import created_ms

FORMAT = 2
MARKER = "v1/store.json"
JOBS = "v1/jobs"
SEGMENTS = "v1/segments"  # and the cards of collections, so that one listing of a folder shows both as they were
SECRETS = "v1/secrets"
CARD = ".card"
HOUR_MS = 3_600_000


def _stem(entry_id: str) -> str:
    return f"{JOBS}/{created_ms(entry_id) // HOUR_MS}/{entry_id}"


def input_key(job_id: str) -> str:
    return f"{_stem(job_id)}.input"


def card_key(entry_id: str, revision: int) -> str:
    return f"{_stem(entry_id)}.{revision}{CARD}"


def record_key(job_id: str, attempt: int) -> str:
    """Each attempt writes under its own name, so a worker that lost its lease cannot overwrite the result."""
    return f"{_stem(job_id)}.{attempt}.json"


def picture_key(job_id: str, attempt: int) -> str:
    return f"{_stem(job_id)}.{attempt}.png"


def edit_key(job_id: str, edit: str) -> str:
    """The job with its corrected charts. Its first record stays beside it."""
    return f"{_stem(job_id)}.{edit}.edit"


def segment_key(name: str) -> str:
    return f"{SEGMENTS}/{name}"


def secret_key(owner: str) -> str:
    return f"{SECRETS}/{owner}"


def name_of(key: str) -> str:
    return key.rpartition("/")[2]


def id_of(key: str) -> str:
    """The job, batch, segment or collection that a blob belongs to."""
    return name_of(key).partition(".")[0]


def number_of(key: str) -> int:
    """The revision of a card, or the attempt of a record."""
    return int(name_of(key).split(".")[1])
