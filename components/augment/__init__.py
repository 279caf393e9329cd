"""Previewing transforms."""
