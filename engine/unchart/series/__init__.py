"""What the kinds of chart share: marks, and the way from their pixels to values, categories and names."""
