"""Turns charts that a person has corrected into whole ones: values from pixels, and trends worked out again."""

from unchart.review.charts import corrected

__all__ = ["corrected"]
