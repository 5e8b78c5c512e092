"""Pixels to a drawing: networks, text, the palette, and detectors of strokes, fills and markers."""
