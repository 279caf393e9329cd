"""The live picture: a component with no build step, and the data that it draws."""
