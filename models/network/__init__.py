"""What a network is made of: one class for each kind of layer, and the text that lists them."""
