"""Scoring, significance, and one experiment runner behind cross-validation, ablation and robustness."""

from typing import Any

Json = dict[str, Any]  # Evaluation gives plain data; `results` declares its fields.
