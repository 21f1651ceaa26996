"""Nearest-neighbour search and voting, with R's treatment of ties."""
