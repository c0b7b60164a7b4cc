"""The unified all-words XML of Raganato, Camacho-Collados and Navigli. Its answers are in a key file."""

from pathlib import Path

from verbwsd.corpora.markup import elements
from verbwsd.corpora.options import Problems, ReadOptions, part_of_speech
from verbwsd.corpora.running_text import AnnotatedSentence, document_instances
from verbwsd.instances import Instance, normal_lemma


def read(path: Path, text: str, options: ReadOptions) -> list[Instance]:
    problems = Problems(path)
    instances: list[Instance] = []
    for element in elements(path, text, "text"):
        sentences = []
        for words in element.iter("{*}sentence"):
            sentences.append(sentence := AnnotatedSentence())
            for word in words:
                sentence.add((word.text or "").strip())
                if not word.tag.endswith("instance"):
                    continue
                lemma, pos = normal_lemma(word.get("lemma", "")), part_of_speech(word.get("pos", ""))
                if not (pos and lemma and word.get("id") and sentence.tokens[-1]):
                    problems.add(f"line {word.sourceline}", "an <instance> needs id, lemma, pos and a word")
                elif options.wants(lemma, pos):
                    sentence.annotate_last(word.get("id"), lemma, pos, ())
        document = element.get("id")
        dataset = document.rpartition(".")[0] if document else ""
        with problems.at(f"line {element.sourceline}"):
            instances += document_instances(sentences, document, {"dataset": dataset or path.name.partition(".")[0]})
    problems.raise_any()
    return instances


def key_beside(path: Path) -> Path | None:
    """`X.gold.key.txt`, which is published beside `X.data.xml`."""
    key = path.with_name(path.name.partition(".data.xml")[0] + ".gold.key.txt")
    return key if key.is_file() else None
