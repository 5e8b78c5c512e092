"""The seam between seeing and interpreting. Pixels and vector files both give a drawing, and nothing else goes on.

Positions are `(column, row)` in pixels from the top left corner of the figure's picture, so the centre of
`image[r, c]` is `(c + 0.5, r + 0.5)`.
"""
