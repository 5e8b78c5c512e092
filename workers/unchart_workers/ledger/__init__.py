"""The state of every job. Redis decides each change in one Lua call, and the store keeps it before anyone is told."""
