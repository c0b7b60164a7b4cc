"""Sense inventories: which senses an entry has, and what a label means."""
