"""Loaded taggers behind HTTP, with one page for people. Needs the `server` extra."""
