"""One self-contained page: no scripts, and nothing fetched."""

import base64
from collections.abc import Sequence
from typing import Any

from verbwsd.evaluation import Json
from verbwsd.reports.text_table import Table

_MOST_SENSES_IN_A_MATRIX = 40  # A matrix grows with the square; past this, the pairs that occur are listed.


def render(template: str, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader

    environment = Environment(loader=PackageLoader("verbwsd.reports"), autoescape=True, trim_blocks=True)
    return environment.get_template(template).render(**values)


def as_html(result: Json, tables: Sequence[Table], provenance: Table | None) -> str:
    from verbwsd.reports.plots import rendered

    return render(
        "report.html",
        title=f"verbwsd {result['kind']}",
        tables=tables,
        figures=[base64.b64encode(figure).decode() for figure in rendered(result, "svg")],
        confusions=[
            {**word, "cells": {(gold, answer): count for gold, answer, count in word["counts"]}}
            for word in result.get("confusions", ())
        ],
        most_senses=_MOST_SENSES_IN_A_MATRIX,
        provenance=provenance,
    )
