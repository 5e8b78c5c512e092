"""Options and results of clustering."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

MAX_K = 1000


class ClusterOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    method: Literal["auto", "kmeans", "gmm", "dpgmm", "dbscan", "optics"] = "auto"
    k: int | None = Field(default=None, ge=1, le=MAX_K)
    select: Literal["auto", "elbow", "silhouette", "gap", "aic", "bic", "davies_bouldin", "sd", "rs"] = "auto"
    weights: list[Annotated[float, Field(ge=0, le=1e9)]] | None = Field(
        default=None, description="Each dimension is multiplied by its weight before distances are taken."
    )

    @field_validator("weights")
    @classmethod
    def _leave_a_dimension(cls, weights: list[float] | None) -> list[float] | None:
        if weights is not None and not any(weights):
            raise ValueError("at least one weight must be above zero")
        return weights


class _Part(BaseModel):
    model_config = ConfigDict(from_attributes=True)


Curve = list[float | None]


class Validity(_Part):
    """Each measure at each `k`, taken on the tuning sample. Null where it is undefined."""

    k: list[int]
    inertia: Curve = Field(description="The elbow curve, with the data scaled to unit size.")
    silhouette: Curve
    gap: Curve
    aic: Curve
    bic: Curve
    davies_bouldin: Curve
    sd: Curve
    rs: Curve
    picks: dict[str, int] = Field(description="The k that each value of `select` would choose.")


class Dimension(_Part):
    name: str
    rank: int = Field(description="1 for the dimension that shows the most clustering.")
    entropy: float = Field(description="In nats, at unit variance. Noise has 1.24 to 1.42, and clusters have less.")
    outliers: float = Field(description="The share of values over three interquartile ranges beyond the quartiles.")
    distinct: int = Field(description="Distinct values, among up to 20,000 rows.")
    weight: float = Field(description="The weight that was used.")
    recommended_weight: float
    edges: list[float] = Field(description="Of the histogram's bins. The end bins also hold the tails.")
    histogram: list[list[int]] = Field(description="For each cluster, its rows (or pixels) in each bin.")


class Edge(_Part):
    source: int
    target: int
    distance: float


class Tree(_Part):
    """The minimum spanning tree of the centres."""

    edges: list[Edge]
    positions: list[tuple[float, float]] = Field(description="Of each cluster in a force-directed layout, from 0 to 1.")


class Members(_Part):
    """Up to 1,000 rows, shared equally among the clusters."""

    rows: list[int]
    vectors: list[list[float]]
    labels: list[int]
    weights: list[float] = Field(description="1 for a table's row; for a colour, its pixels.")


class TextColumn(_Part):
    name: str
    values: list[str] = Field(description="One for each row.")


class ClusterResult(_Part):
    """Clusters come largest first. For an image, a row is a distinct colour and sizes count pixels."""

    k: int
    method: str
    centers: list[list[float]]
    sizes: list[int]
    labels: list[int] = Field(description="The cluster of each row.")
    noise: list[int] = Field(description="Rows that DBSCAN or OPTICS left out. They carry the nearest cluster's label.")
    noise_sizes: list[int] = Field([], description="For each cluster, how much of its size is noise.")
    validity: Validity
    dimensions: list[Dimension]
    recommended_weights: list[float] = Field(description="Send these as `cluster.weights` to use them.")
    skipped_columns: list[str] = Field(description="Columns of text or row numbers, which were not clustered.")
    skipped_lines: list[int] = Field([], description="The lines of a CSV file that are no row of data.")
    text_columns: list[TextColumn] = Field([], description="What the skipped columns hold.")
    tree: Tree
    sample: Members
    backend: str
