"""The record of how a result was made."""

from dataclasses import asdict

from verbwsd.evaluation import Json
from verbwsd.model.settings import Settings


def settings_record(settings: Settings) -> Json:
    """It names an encoder only if one was used."""
    record = asdict(settings) | {"groups": list(settings.groups)}
    return record if "encoder" in settings.groups else record | {"encoder": None}
