"""What an experiment is: its settings, its link, and the named sets of settings."""
