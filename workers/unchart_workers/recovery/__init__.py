"""Keeps Redis and the store together: pairs them, fills an empty Redis, upgrades format 1, and copies a store."""
