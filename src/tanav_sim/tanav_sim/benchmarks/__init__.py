"""Speed, as the ratio of a peer's time to ours in the same run."""
