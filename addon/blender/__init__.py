"""Blender plumbing: versions, properties, keys, bundled add-ons, and long jobs."""
