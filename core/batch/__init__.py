"""Segmenting a library: every take on its own core, resumable, and safe beside the user's files.

`run.run_batch` is the way in. This file stays empty so that `--help` can load `plan` alone.
"""
