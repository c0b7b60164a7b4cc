"""UFSAC XML: documents of sentences of words, some with a sense key."""

from pathlib import Path

from verbwsd.corpora.markup import elements
from verbwsd.corpora.options import Problems, ReadOptions, part_of_speech
from verbwsd.corpora.running_text import AnnotatedSentence, document_instances
from verbwsd.instances import Instance, normal_lemma
from verbwsd.lexicon.keys import is_sense_key, key_lemma, normal_label
from verbwsd.lexicon.wordnet_files import POS_OF_KEY


def read(path: Path, text: str, options: ReadOptions) -> list[Instance]:
    problems = Problems(path)
    instances: list[Instance] = []
    for number, element in enumerate(elements(path, text, "document"), 1):
        document = element.get("id") or f"{path.name}.d{number}"
        sentences = []
        for words in element.iter("{*}sentence"):
            sentences.append(sentence := AnnotatedSentence())
            for word in words:
                sentence.add(word.get("surface_form", "").strip())
                # Files carry keys of several WordNet versions; ours comes first.
                names = sorted(name for name in word.attrib if name.endswith("_key"))
                labels = word.get("wn30_key") or (word.get(names[-1]) if names else "")
                senses = [normal_label(label) for label in labels.split(";") if label.strip()]
                if not (senses or word.get("id")):
                    continue
                lemma, pos = normal_lemma(word.get("lemma", "")), part_of_speech(word.get("pos", ""))
                if senses and is_sense_key(senses[0]):
                    lemma, pos = key_lemma(senses[0]), POS_OF_KEY[senses[0].partition("%")[2][0]]
                if senses and not (lemma and pos and sentence.tokens[-1]):
                    problems.add(f"line {word.sourceline}", "a tagged <word> needs surface_form, lemma and pos")
                elif pos and lemma and options.wants(lemma, pos):
                    id = word.get("id") or f"{document}.s{len(sentences)}.t{len(sentence.tokens)}"
                    sentence.annotate_last(id, lemma, pos, senses)
        with problems.at(f"line {element.sourceline}"):
            metadata = {name: value for name, value in element.attrib.items() if name != "id"}
            # UFSAC's converters put collections of unrelated sentences, such as glosses, in one nameless document.
            for passage in [sentences] if element.get("id") else [[sentence] for sentence in sentences]:
                instances += document_instances(passage, element.get("id") or None, metadata)
    problems.raise_any()
    return instances
