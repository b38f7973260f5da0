"""What builds each `Figure` from an evaluation."""
