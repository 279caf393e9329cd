"""What belongs to one visitor: who they are, what they look at, and the runs that they wait for."""
