"""Everything that an operator can set, from `UNCHART_*` environment variables."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, IPvAnyNetwork, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from unchart.schema.backends import BackendName
from unchart.schema.errors import InvalidOptions

MB = 2**20

SourcePrefix = Annotated[str, Field(pattern=r"^(https?|s3)://[^/@?#\s]+(/[^?#]*)?$")]


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="UNCHART_", env_ignore_empty=True, frozen=True)

    redis_url: str | None = Field(None, pattern=r"^(rediss?|unix)://", repr=False)
    store_url: str | None = Field(None, repr=False)
    data_dir: Path = Field(default_factory=lambda: user_data_path("unchart"))
    min_free_mb: int = Field(256, ge=0)
    retention_days: float = Field(7, gt=0, le=36500)

    api_keys: Annotated[list[str], NoDecode, BeforeValidator(_split)] = Field([], repr=False)
    max_queued: PositiveInt = 250_000
    max_batch_mb: PositiveInt = 2048
    webhook_secret: str | None = Field(None, pattern=r"^(whsec_)?[A-Za-z0-9+/]{32,}={0,2}$", repr=False)
    webhook_allow: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_split)] = []
    source_allow: Annotated[list[SourcePrefix], NoDecode, BeforeValidator(_split)] = []

    backend: BackendName = "auto"
    job_seconds: PositiveFloat = 60
    long_job_seconds: PositiveFloat = 1800
    job_memory_mb: PositiveInt = 4096

    @property
    def retention_ms(self) -> int:
        return max(1, round(self.retention_days * 86_400_000))


def read_settings() -> Settings:
    """A wrong value is named, but not shown: it may be a secret."""
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"UNCHART_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise InvalidOptions(f"{'; '.join(faults)}. Correct the variable.") from None
