"""What the search finds, and how fast."""
