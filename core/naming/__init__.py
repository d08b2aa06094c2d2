"""Deciding what kind of motion each class is, and giving it a distinct name."""
