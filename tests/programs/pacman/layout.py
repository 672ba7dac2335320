"""Stands in for the file of this name that the course hands out."""


class Layout:
    """Cells are (x, y), with y counted from the bottom."""

    def __init__(self, rows):
        cells = {(x, y): text for y, row in enumerate(reversed(rows)) for x, text in enumerate(row)}
        self.width, self.height = len(rows[0]), len(rows)
        self.walls = {cell for cell, text in cells.items() if text == "%"}
        self.food = frozenset(cell for cell, text in cells.items() if text == ".")
        self.pacman = next(cell for cell, text in cells.items() if text == "P")
