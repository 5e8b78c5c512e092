"""From marks in pixels to the result: values, categories, names and printed figures."""
