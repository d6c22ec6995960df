"""Matches in, probabilities out. docs/model.md has the equations.

`context` and `rating` are plain Python over NumPy records. `kernels` compiles them to replay
history, and `fixtures` calls them as they are, so both price a match by the same code.
"""
