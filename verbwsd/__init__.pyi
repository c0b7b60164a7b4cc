from .api.experiments import ablate, crossval, replicate, robustness
from .api.models import evaluate, inspect, load, predict
from .api.resources import setup
from .api.scores import compare, score
from .api.sentences import explain, extract_features
from .api.text import concordance, suggest, tag, tag_sentences
from .api.training import train
from .api.unsupervised import disambiguate, knowledge
from .corpora.reading import read_corpus
from .errors import VerbWSDError
from .estimator import SenseClassifier
from .features.registry import register_family
from .instances import Corpus, Instance, Prediction
from .inventories.base import Description, Sense, SenseInventory
from .model.model import Model
from .reports.writing import write_report
from .tagging.tagged import TaggedVerb
from .tagging.tagger import Tagger

__version__: str
__all__ = [
    "Corpus", "Description", "Instance", "Model", "Prediction", "Sense", "SenseClassifier", "SenseInventory",
    "TaggedVerb", "Tagger", "VerbWSDError", "ablate", "compare", "concordance", "crossval", "disambiguate", "evaluate",
    "explain", "extract_features", "inspect", "knowledge", "load", "predict", "read_corpus", "register_family",
    "replicate", "robustness", "score", "setup", "suggest", "tag", "tag_sentences", "train", "write_report",
]  # fmt: skip
