"""A result in the forms that people and other programs read. Needs Pillow alone."""
