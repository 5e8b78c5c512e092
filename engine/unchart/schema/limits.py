"""The stated limits on input."""

MAX_BYTES = 25 * 2**20
MAX_PIXELS = 50_000_000
MAX_PAGES = 500
MAX_PANELS = 200  # on a page
