"""Tells callers when their work ends, to the Standard Webhooks spec."""
