"""The detector of lines."""
