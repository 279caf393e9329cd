"""Finished runs on disk: the cache, and the runs that people keep."""
