"""One module a job kind, named after it, with a function `handle`. A worker imports it for its first such job."""
