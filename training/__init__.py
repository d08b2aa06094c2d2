"""Rebuilds the model that names moves, and in `cutting` the one that cuts them."""
