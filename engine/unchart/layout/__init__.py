"""Panels, axes, calibration, legends and labels."""
