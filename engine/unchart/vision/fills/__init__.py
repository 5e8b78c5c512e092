"""Detectors of filled marks."""
