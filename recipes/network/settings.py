"""What the recipe is made from, and how long it trains. The defaults made the shipped weights."""

from dataclasses import dataclass

INVENTORIES = ("wordnet", "propbank", "verbnet")
REVISIONS = {
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}


@dataclass(frozen=True)
class Settings:
    dimensions: int = 256
    workers: int = 12

    teacher_encoder: str = "FacebookAI/roberta-large"  # or a folder
    teacher_layers: int = 20
    rank: int = 32
    reach: int = 32  # words of the neighbouring sentences, on each side, while the teacher is calibrated
    teacher_words: int = 4500  # in a batch
    teacher_rate: float = 3e-4
    teacher_steps: int = 3800

    lessons: int = 3000  # batches that the teacher labels for the student
    lesson_words: int = 26_000

    student_encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    word_layers: int = 3  # run on every subword
    word_units: int = 768
    verb_layers: int = 3  # run on verbs alone
    verb_units: int = 1024
    student_rate: float = 8e-4
    student_steps: int = 31_000

    # A stage that would take longer than this hurries through its schedule instead.
    teacher_seconds: float = float("inf")
    lesson_seconds: float = float("inf")
    student_seconds: float = float("inf")
