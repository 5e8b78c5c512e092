"""A file's own text and paths to a drawing. The network says what things are, and the file says where they are."""
