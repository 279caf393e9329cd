"""Charts that several places use."""
