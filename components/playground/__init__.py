"""The playground, and the views of one run."""
