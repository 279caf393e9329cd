"""Reading a pair of learning curves, and the verdict on them."""
