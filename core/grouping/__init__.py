"""Grouping segments into classes by their Gaussian statistics. Used by auto and TS-WMCS."""
