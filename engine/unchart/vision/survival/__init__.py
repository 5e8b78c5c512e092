"""Survival curves: lines that start at certainty and only step down, with censor marks, bands and a table."""
