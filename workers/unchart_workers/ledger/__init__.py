"""The truth about every job, in Redis. Each change is one Lua call, so it happens whole or not at all."""
