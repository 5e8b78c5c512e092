"""Seeded charts in many styles, each with its data and a label for every pixel."""

from training.generator.figure import KINDS, Chart, generate

__all__ = ["KINDS", "Chart", "generate"]
