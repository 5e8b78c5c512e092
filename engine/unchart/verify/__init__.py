"""Redraw, compare, choose among readings, and say how sure the result is."""
