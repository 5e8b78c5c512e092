"""Detectors of markers."""
