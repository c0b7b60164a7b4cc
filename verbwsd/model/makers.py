"""Compare a model's record of what made its features with what is installed now."""

from collections.abc import Mapping

from verbwsd.errors import ModelError
from verbwsd.progress import log


def compare_makers(model: str, recorded: Mapping[str, str], installed: Mapping[str, str]) -> None:
    """Warn of each step that differs. Other weights are refused, since their vectors lie in another space."""
    for step in sorted(recorded.keys() & installed.keys()):
        if recorded[step] == installed[step]:
            continue
        difference = f"{model}: was trained with the {step} {recorded[step]}, but {installed[step]} is installed"
        if step.startswith("weights"):
            raise ModelError(f"{difference}; restore those weights, or train the model again")
        log.warning("%s. Its answers may differ; train it again to be sure of them.", difference)
