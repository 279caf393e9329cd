"""The steps of a lesson, each of which can be shown alone."""
