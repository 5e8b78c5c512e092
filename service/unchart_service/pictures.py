"""The picture that an overlay or a WebPlotDigitizer project is drawn on."""

from unchart_workers.pictures import picture_as_sent

__all__ = ["picture_as_sent"]
