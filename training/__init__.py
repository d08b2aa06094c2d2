"""Rebuilds the model that names moves: `python -m training`. Users need none of this."""
