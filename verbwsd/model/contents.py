"""What a model consists of, apart from what it can do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from verbwsd.inventories.base import SenseInventory
from verbwsd.model.scores import Scorer
from verbwsd.model.settings import Settings
from verbwsd.model.stacker import Stacker
from verbwsd.model.verbs import TrainedVerb
from verbwsd.storage import Array


@dataclass(eq=False, repr=False)
class ModelContents:
    settings: Settings
    listed: SenseInventory  # the senses that a dictionary lists; training may have shown further ones
    verbs: Mapping[str, TrainedVerb]
    scorers: Sequence[Scorer]
    stacker: Stacker
    trained_on: Array = field(default_factory=lambda: np.empty(0, np.uint64))  # the training instances' fingerprints
    makers: Mapping[str, str] = field(default_factory=dict)  # what made the features, by step
    glosses: Mapping[str, str] = field(default_factory=dict)  # the user's words for labels, by `lemma|label`
    about: Mapping[str, Any] = field(default_factory=dict)  # corpora and versions
    folder: Path | None = None  # where it was loaded from or saved to
    checksum: str | None = None  # of the manifest there, at that time
