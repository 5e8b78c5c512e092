"""Forest plots: intervals that stand in the rows of a table."""
