"""Queueing runs on worker processes."""
