"""Finds each figure on a page."""
