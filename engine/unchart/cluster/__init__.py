"""Weighted clustering with an automatic choice of k, on a CPU or a GPU. Knows nothing of charts."""

from unchart.cluster.fit import fit_many
from unchart.cluster.problem import Clustering, Sample, Settings

__all__ = ["Clustering", "Sample", "Settings", "fit_many"]
