"""Comparing classes across takes: signatures, linking and vocabularies."""
