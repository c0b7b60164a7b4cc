import csv
import json
from dataclasses import replace

import pytest
from browsers import chromium

import verbwsd

HOSTILE = "=<img src=x onerror=alert(1)>$a_b$|\\end{table}"


@pytest.fixture(scope="module")
def result(examples):
    corpus = [
        replace(
            instance,
            text=f"{instance.text[:-1]} {HOSTILE}",
            lemma=HOSTILE if instance.lemma == "run" else instance.lemma,
            senses=(f"{instance.senses[0]}<b>",),
        )
        for instance in verbwsd.read_corpus(examples / "verbs.csv")
    ]
    return verbwsd.ablate(corpus, preset="paper", groups="syntactic,topical", folds=2, seed=7)


def written(result, path):
    verbwsd.write_report(result, path)
    return path.read_text("utf-8")


def test_text_stays_text_in_every_format(result, tmp_path):
    assert json.loads(written(result, tmp_path / "r.json"))["provenance"]["settings"]["seed"] == 7
    rows = list(csv.reader(written(result, tmp_path / "r.csv").splitlines()))
    assert not [cell for row in rows for cell in row if cell.startswith("=")]
    assert ["settings seed", "value", "7"] in [row[2:5] for row in rows]
    assert r"=\<img src=x onerror=alert(1)\>\$a" in written(result, tmp_path / "r.md")
    assert r"=\textless{}img src=x onerror=alert(1)\textgreater{}\$a" in written(result, tmp_path / "r.tex")
    assert "<img src=x" not in written(result, tmp_path / "r.html")


def test_figures_for_a_paper(result, tmp_path):
    verbwsd.write_report(result, tmp_path / "figure.pdf")
    assert [path.read_bytes()[:4] for path in tmp_path.iterdir()] == [b"%PDF"] * 2


def test_the_page_in_a_real_browser(result, tmp_path):
    written(result, tmp_path / "report.html")
    with chromium() as browser:
        browser.get((tmp_path / "report.html").as_uri())
        assert [image.get_property("naturalWidth") > 300 for image in browser.find_elements("tag name", "img")] == [
            True,
            True,
        ]
        details = browser.find_element("tag name", "details")
        assert "gold sense" not in details.text
        details.find_element("tag name", "summary").click()
        assert HOSTILE[:30] in details.find_elements("tag name", "table")[1].text
        assert "manage<b>" in details.text
        assert browser.get_log("browser") == []


@pytest.mark.parametrize("label", ["go [fast, far]", "1.0 [2.0, 3.0]"])
def test_a_label_that_looks_like_a_score_stays_one_cell(examples, tmp_path, label):
    corpus = verbwsd.read_corpus(examples / "verbs.csv")
    corpus = [replace(instance, senses=(label,)) if "manage" in instance.senses else instance for instance in corpus]
    corpus[2] = replace(corpus[2], senses=("move",))
    result = verbwsd.crossval(corpus, preset="paper", curve=True, regularisation=10)
    rows = [row[3:] for row in csv.reader(written(result, tmp_path / "r.csv").splitlines())]
    assert ["model says", label, "", ""] in rows
    last = result["curve"][-1]["fine"]
    assert ["accuracy", *(f"{100 * share:.1f}" for share in (last["micro"], *last["interval"]))] in rows


def test_a_page_grows_with_the_labels_and_not_with_their_square(tmp_path):
    def page_size(labels):
        corpus = [verbwsd.Instance(str(at), "We run.", 3, 6, "run", (f"label {at}",)) for at in range(labels)]
        return len(written(verbwsd.knowledge(corpus), tmp_path / "r.html"))

    assert page_size(180) < 3 * page_size(60)


def test_a_report_names_no_encoder_that_was_not_used(result, tmp_path):
    assert "settings encoder" not in written(result, tmp_path / "r.md")


def test_a_report_lists_what_a_variant_fixed_and_broke(result, tmp_path):
    variant = result.variants[1]
    change = variant.broken.instances[0]
    assert change.before in change.gold
    assert change.after not in change.gold
    assert f"fixed {variant.fixed.count} and broke {variant.broken.count}" in written(result, tmp_path / "r.html")
