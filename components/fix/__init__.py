"""People's own pictures and histories."""
