"""Chen & Palmer's learner: one maximum-entropy classifier per verb, with a Gaussian prior on its weights."""
