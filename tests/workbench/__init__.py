"""A package, so that Playwright's event loop stops before other tests run."""
