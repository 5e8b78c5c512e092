"""Chooses among candidates, builds the chart, and says how sure it is."""
