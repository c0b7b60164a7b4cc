"""Tables and figures go into a two-column paper as they are."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import verbwsd

# ACL's page: 11-point Times on A4, in two columns of 7.7 cm.
PAPER = r"""\documentclass[11pt,a4paper,twocolumn]{article}
%s
\usepackage{booktabs,graphicx}
\setlength{\textwidth}{16cm}\setlength{\columnsep}{0.6cm}\setlength{\textheight}{24.7cm}
\setlength{\oddsidemargin}{0cm}\setlength{\topmargin}{-1.3cm}
\begin{document}
See Tables~\ref{tab:ablation-variants-fine} and~\ref{tab:scores-scores}.

\noindent\includegraphics{figure.pdf}
\input{ablation}\input{robustness}\input{scores}
\end{document}
"""
LABELS = {
    "manage": "manage → lead",
    "move": "работать ≥ 5 km/h 跑 🏃",
    "function": 'a--b ?` "q" $x^2$ \\input{z} #1 ~ [x] & 5% «þą» é́',
    "continue": "keep_one's_eyes_peeled_for_a_very_long_time_indeed_and_then_some%2:39:00::" * 2,
}


def complaints(source):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")
    for _ in range(2):
        done = subprocess.run(
            ["pdflatex", "-interaction=nonstopmode", source.name], cwd=source.parent, capture_output=True
        )
    log = done.stdout.decode(errors="replace")
    assert "Output written" in log
    return re.findall(r"(?m)^!.*|Overfull.*|.*(?:too large|undefined on|multiply defined).*", log)


@pytest.fixture(scope="module")
def folder(examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    corpus = verbwsd.read_corpus(examples / "verbs.csv")
    corpus = corpus.holding(
        replace(instance, senses=(LABELS.get(instance.senses[0], instance.senses[0]),)) for instance in corpus
    )
    corpus[2] = replace(corpus[2], senses=(LABELS["move"],), text=corpus[2].text + " And so on" * 40)
    corpus.sensemap = {}
    quick = {"preset": "paper", "folds": 2, "regularisation": 10}
    groups = "keywords,words,tags,voice,subject,objects,particles,prepositions,complements,hypernyms+entities"
    ablation = verbwsd.ablate(corpus, groups=groups, **quick)
    ablation["verbs"] *= 40
    parts = "difficulty,features,degradation,transfer"
    robustness = verbwsd.robustness(corpus, parts=parts, by="genre", easy="news", seeds=2, **quick)
    verbwsd.write_report(ablation, folder / "ablation.tex")
    verbwsd.write_report(robustness, folder / "robustness.tex")
    verbwsd.write_report(robustness, folder / "figure.pdf")
    verbwsd.write_report(verbwsd.crossval(corpus, curve=True, by="sense", **quick), folder / "scores.tex")
    return folder


@pytest.mark.parametrize("fonts", [r"\usepackage{times}\usepackage[T1]{fontenc}", ""], ids=["Times", "Computer Modern"])
def test_every_table_compiles_and_fits_the_page(folder, fonts):
    (folder / "paper.tex").write_text(PAPER % fonts)
    assert complaints(folder / "paper.tex") == []


def test_every_table_has_a_label_and_keeps_its_text(folder):
    text = (folder / "scores.tex").read_text("utf-8")
    assert text.count(r"\label{") == text.count(r"\begin{table") > 4
    assert r"\nonlatin{работать}{rabotat'}" in text


def test_figures_embed_no_type_3_font(folder):
    for path in folder.glob("figure*.pdf"):
        assert b"/Type3" not in path.read_bytes()
        assert b"/FontFile2" in path.read_bytes()
    assert len(list(folder.glob("figure*.pdf"))) == 5


def test_the_docs_lead_from_a_corpus_to_a_compiled_paper(cli, examples, tmp_path):
    page = (examples.parent.parent / "docs" / "experiments.md").read_text("utf-8")
    blocks = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", page))
    shutil.copytree(examples, tmp_path / "data" / "examples")
    for line in blocks["bash"].splitlines():
        cli(*line.split()[1:])
    subprocess.run([sys.executable, "-c", blocks["python"]], cwd=tmp_path, check=True)
    (tmp_path / "paper" / "main.tex").write_text(blocks["latex"])
    assert complaints(tmp_path / "paper" / "main.tex") == []
