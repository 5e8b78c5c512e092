"""Whether a series or a chart rises, falls or does neither, and how."""

from unchart.trend.chart import combine, needs_picture, of_chart, unordered
from unchart.trend.series import of_series
from unchart.trend.values import of_values

__all__ = ["combine", "needs_picture", "of_chart", "of_series", "of_values", "unordered"]
