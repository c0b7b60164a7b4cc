"""Fit the few weights by which the sense model judges senses that its network never learned."""
