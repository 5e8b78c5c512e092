"""Radar and polar charts: their spokes and rings, and the series on them."""
