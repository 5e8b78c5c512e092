"""The inks of a panel, by clustering its colours."""
