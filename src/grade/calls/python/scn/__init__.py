"""The Python side of `call`. Begin at `runner`. An interface of your own builds on `plain`."""
