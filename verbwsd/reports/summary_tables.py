"""The tables that describe a model, a corpus or one sentence."""

import re
from collections.abc import Iterator, Mapping

from verbwsd.errors import preview
from verbwsd.evaluation import Json
from verbwsd.evaluation.inspection import FEW_EXAMPLES
from verbwsd.reports.notes import overlap_note
from verbwsd.reports.text_table import Table, percent

_MOST_VERBS = 40
_TREE_WIDTH = 40


def _largest_first(verbs: list[Json]) -> list[Json]:
    return sorted(verbs, key=lambda verb: -verb["instances"]) if len(verbs) > _MOST_VERBS else verbs


def model(result: Json) -> Iterator[Table]:
    verbs, settings = _largest_first(result["verbs"]), result["provenance"]["settings"]
    listed = result["inventory"]
    size = f"{listed['senses']:,} senses of {listed['entries']:,} entries"
    if not verbs:
        rows = [["inventory", f"{listed['kind']}: {size}"], ["network", settings["network"]]]
        note = "It has no labelled lines of its own, so there is no held-out accuracy; `evaluate` scores it."
        yield Table(f"Model {result['name'] or 'from a dictionary'}", ["item", "value"], rows, note, (0, 1))
        return
    rare = [[verb["verb"], preview(verb["rare_senses"], 4)] for verb in verbs if verb["rare_senses"]]
    if rare:
        yield Table(f"Senses with fewer than {FEW_EXAMPLES} examples", ["verb", "senses"], rare, words=(0, 1), most=10)
    total = {**result, "verb": "all verbs", "senses": range(sum(len(verb["senses"]) for verb in verbs))}
    rows = [
        [
            verb["verb"],
            str(verb["instances"]),
            str(len(verb["senses"])),
            percent(verb["baseline"]),
            percent(verb["accuracy"]),
        ]
        for verb in [total, *verbs]
    ]
    fitted = f", parser {settings['parser']}, C = {result['regularisation']:g}" if result["regularisation"] else ""
    note = (
        f"Preset {settings['preset']}{fitted}; {size}. "
        f"Baseline: the most frequent sense, in the same folds.{overlap_note(result['background_overlap'])}"
    )
    yield Table(
        "Held-out accuracy", ["verb", "instances", "senses", "baseline", "accuracy"], rows, note, most=_MOST_VERBS + 1
    )


def corpus(result: Json) -> Iterator[Table]:
    rows = [
        [verb["verb"], str(verb["instances"]), str(len(verb["senses"])), f"{verb['perplexity']:.2f}",
         preview([f"{sense} ({count})" for sense, count in verb["senses"].items()])]
        for verb in _largest_first(result["verbs"])
    ]  # fmt: skip
    note = (
        f"{result['instances']:,} instances, {result['unlabelled']:,} of them unlabelled; "
        f"{len(result['duplicates'])} repeated sentences, {len(result['conflicts'])} with conflicting labels. "
        f"Metadata: {', '.join(result['metadata']) or 'none'}."
    )
    if overlap := result.get("overlap"):
        note += f" {overlap['instances']:,} instances are also in {overlap['with']}."
    yield Table("Verbs", ["verb", "instances", "senses", "perplexity", "counts"], rows, note, (0, 4), _MOST_VERBS)
    for title, name in (("Repeated sentences", "duplicates"), ("Conflicting labels", "conflicts")):
        rows = [
            [", ".join(repeat["ids"]), repeat["sentence"], ", ".join(map(" | ".join, repeat["senses"]))]
            for repeat in result[name]
        ]
        if rows:
            yield Table(title, ["ids", "sentence", "labels"], rows, words=range(3), most=10)


def _arguments(result: Json) -> Table:
    rows = [["verb", f"{result['verb']} ({result['lemma']}, {result['voice']})"]]
    for argument in result["arguments"]:
        antecedent = argument["antecedent"] and f"= {argument['antecedent']}"
        found = " ".join(filter(None, [argument["preposition"], argument["head"], antecedent]))
        rows.append([argument["role"], found])
    rows += [["particle", word] for word in result["particles"]]
    rows += [["complement", result["complement"]]] if result["complement"] else []
    return Table("Arguments", ["role", "found"], rows, words=(0, 1))


def _listed(values: Mapping[str, float]) -> str:
    return ", ".join(name if value == 1 else f"{name} ({value:.2f})" for name, value in values.items())


def features(result: Json) -> Iterator[Table]:
    yield _arguments(result)
    rows = [
        [family, name, _listed(values)]
        for family, groups in result["features"].items()
        for name, values in groups.items()
    ]
    yield Table("Features", ["family", "group", "features"], rows, words=range(3))
    if "tree" in result:
        yield Table("Tree", ["phrases", f"{result['selector']} weights"], _tree_rows(result["tree"]), words=(0, 1))


def _tree_rows(nodes: list[Json]) -> list[list[str]]:
    """The treebank's brackets, with the target in [square ones], and each line's selected words beside it."""
    from nltk import Tree

    # A word stands as its node's number until the lines are laid out, since it may itself be a bracket.
    path = [Tree("", [])]
    for number, node in enumerate(nodes):
        path[node["depth"] + 1 :] = [Tree(node["label"], [f"{{{number}}}"] if "word" in node else [])]
        path[-2].append(path[-1])
    words = [f"[{node['word']}]" if node.get("is_target") else node.get("word") for node in nodes]
    rows = []
    for line in path[1].pformat(_TREE_WIDTH).splitlines():
        leaves = [nodes[int(number)] for number in re.findall(r"{(\d+)}", line)]
        weights = ", ".join(f"{leaf['word']} {leaf['weight']:.2f}" for leaf in leaves if leaf["weight"])
        rows.append([line.replace("  ", "· ").format(*words), weights])  # Pages and papers drop leading spaces.
    return rows


def explanation(result: Json) -> Iterator[Table]:
    if result["voice"]:
        yield _arguments(result)
    numbers = [name for name in ("probability", "prior") if any(name in sense for sense in result["senses"])]
    rows = [[sense["sense"], *(f"{sense[name]:.3f}" for name in numbers), sense["gloss"]] for sense in result["senses"]]
    note = f"Source: {result['source']}." + ("" if result["fit"] is None else f" Fit of the best: {result['fit']:.2f}.")
    yield Table("Senses", ["sense", *numbers, "gloss"], rows, note, (0, len(numbers) + 1), most=8)
    if result["resembles"]:
        rows = [
            [like["sense"], f"{like['similarity']:.2f}", like["kind"], like["text"]] for like in result["resembles"]
        ]
        yield Table("What the context resembles", ["sense", "cosine", "kind", "text"], rows, words=(0, 2, 3), most=10)
    if result["families"]:
        note = f"Log odds of {result['senses'][0]['sense']} against {result['senses'][1]['sense']}."
        pushes = sorted(result["families"].items(), key=lambda pair: -pair[1])
        yield Table("Push by family", ["family", "push"], [[name, f"{push:+.2f}"] for name, push in pushes], note)
        rows = [[push["group"], push["feature"], f"{push['push']:+.2f}"] for push in result["for"] + result["against"]]
        if rows:
            yield Table("Strongest features, for and against", ["group", "feature", "push"], rows, words=(0, 1))


def facts(result: Json) -> Iterator[Table]:
    rows = [
        [name, ", ".join(value) if isinstance(value, list) else str(value)]
        for name, value in result.items()
        if name != "kind"
    ]
    yield Table(result["kind"].capitalize(), ["item", "value"], rows, words=(0, 1))
