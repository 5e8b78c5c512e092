"""Charts drawn by real plotting programs, and windows drawn by a browser, with a label for every pixel."""
