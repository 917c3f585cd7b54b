"""What a training tells the user: coverage, weak spots, look-alikes, and where to drive more."""
