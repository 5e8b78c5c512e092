"""Options and results of clustering."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class ClusterOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    method: Literal["auto", "kmeans", "gmm", "dpgmm", "dbscan", "optics"] = "auto"
    k: int | None = Field(None, ge=1)
    select: Literal["auto", "elbow", "silhouette", "gap", "aic", "bic", "davies_bouldin", "sd", "rs"] = "auto"
    weights: list[float] | None = None
