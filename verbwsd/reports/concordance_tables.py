"""The tables of a concordance."""

from collections.abc import Iterator

from verbwsd.evaluation import Json
from verbwsd.reports.text_table import Estimate, Table

_NOTE = "Each share has Wilson's 95% interval, which allows for the size of the sample and not for the model's errors."


def concordance(result: Json) -> Iterator[Table]:
    left_out = f" Hits that are not verbs are left out: {result['not_verbs']:,}." if result.get("not_verbs") else ""
    for verb in result["verbs"]:
        senses = [(sense["sense"] or "(none)", sense) for sense in verb["senses"]]
        rows = [
            [label, str(sense["count"]), Estimate(sense["share"], sense["interval"]), sense["gloss"]]
            + [", ".join(sense[role]) for role in ("subjects", "objects")]
            for label, sense in senses
        ]
        header = ["sense", "count", "%", "gloss", "subjects", "objects"]
        yield Table(f"{verb['verb']}: {verb['instances']:,} uses", header, rows, _NOTE + left_out, words=(0, 3, 4, 5))
        rows = [
            [label, line["left"], line["word"], line["right"]] for label, sense in senses for line in sense["lines"]
        ]
        yield Table(f"{verb['verb']}: best examples", ["sense", "left", "verb", "right"], rows, words=(0, 2, 3))
    if not result["verbs"]:
        yield Table("Concordance", ["verb"], [], f"None of the verbs occurs.{left_out}")
