"""Options, results and errors: the one definition behind Python, the CLI and OpenAPI."""
