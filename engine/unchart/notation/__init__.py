"""Numbers and dates as charts print them."""
