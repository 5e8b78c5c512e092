"""Options and result of cleaning a page."""

from pydantic import BaseModel, ConfigDict, Field


class CleanOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    straighten: bool = Field(default=False, description="Also undo skew and perspective, which changes the size.")
    page: int = Field(default=1, ge=1, description="The page of a PDF or TIFF.")


class CleanResult(BaseModel):
    width: int
    height: int
    steps: list[str] = Field(description="What was done, in order: any of `sheet`, `deskew`, `unstain` and `clean`.")
