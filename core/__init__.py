"""Takecut."""
