"""A model: candidates, the scorers that judge them, the stacker that weighs the scorers, and their training."""
