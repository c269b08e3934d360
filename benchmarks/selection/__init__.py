"""Selection and contributions under a budget: their speed, their accuracy, and what the formula adds."""
