"""Controls and small panels that several places use."""
