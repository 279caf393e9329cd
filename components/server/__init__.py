"""What all visitors share: the gate, the runner and the limits."""
