"""Stands in for the file of this name that the course hands out."""


class GameState:
    def initialize(self, layout, ghosts):
        self.layout = layout
