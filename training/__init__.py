"""The chart generator and one script for each model. Not part of the wheel."""
