"""The values that stages hand on.

Positions are `(column, row)` in pixels from the top left corner of the picture, so the centre of `image[r, c]` is
`(c + 0.5, r + 0.5)`.
"""
