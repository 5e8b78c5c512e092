"""Seeded charts in many styles, each with its data and a label for every pixel."""

from training.generator.figure import KINDS, Chart, generate, generate_page

__all__ = ["KINDS", "Chart", "generate", "generate_page"]
