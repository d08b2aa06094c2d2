"""Rebuilds the networks that score moves: `python -m training.cutting`."""
