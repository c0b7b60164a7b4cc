import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from verbwsd import plugins
from verbwsd.errors import InputError, ModelError, ResourceError
from verbwsd.inventories import frame_texts
from verbwsd.inventories.base import Description, Sense
from verbwsd.inventories.dictionary import Dictionary
from verbwsd.inventories.examples import verb_span
from verbwsd.inventories.extended import Extended
from verbwsd.inventories.fetched import tried_once
from verbwsd.inventories.labels import Labels
from verbwsd.inventories.registry import from_stored, named, names, to_stored
from verbwsd.inventories.wordnet_labels import wordnet_key
from verbwsd.lexicon import shipped, wordnet
from verbwsd.resources.nltk_data import nltk_corpus

WORDNET, PROPBANK, VERBNET = map(named, ("wordnet", "propbank", "verbnet"))
KEEP = "keep%2:42:00::"


def id_of(inventory, label, lemma):
    return (sense := inventory.sense(label, lemma)) and sense.id


def test_the_shipped_verbs_are_princetons():
    rows = map(str.split, (nltk_corpus("wordnet") / "index.sense").read_text().splitlines())
    theirs = {(key, int(number) - 1, int(count)) for key, _, number, count in rows if "%2:" in key}
    senses = [sense for entry in WORDNET.entries() for sense in WORDNET.senses(entry)]
    assert {(sense.id, sense.rank, sense.count) for sense in senses} == theirs
    for sense in senses[::50]:
        synset = wordnet.synset_of(sense.id)
        assert (sense.name, sense.group) == (synset.name, synset.supersense)


@pytest.mark.parametrize("inventory", [WORDNET, PROPBANK, VERBNET], ids=lambda inventory: inventory.kind)
def test_every_id_names_its_own_sense(inventory):
    for entry in list(inventory.entries())[::7]:
        senses = inventory.senses(entry)
        assert [sense.rank for sense in senses] == list(range(len(senses))) != []
        assert [inventory.sense(sense.id, entry) for sense in senses] == list(senses)
        assert (entry in inventory.phrases(inventory.verb_of(entry))) == ("_" in entry)


@pytest.mark.parametrize(
    "label",
    [
        " KEEP%2:42:00:: ", "keep.v.01", "Keep.V.1", "keep#v#1", "Synset('keep.v.01')", "keep.v.01.keep", "02681795-v",
        "v02681795", "wn:02681795v", "eng-30-02681795-v", "2681795", "202681795", "i35066", "ili:i35066",
        "oewn-02687605-v", "wn31-02687605-v", "oewn-keep__2.42.00..", "maintain%2:42:00::",
    ],
)  # fmt: skip
def test_spellings_of_one_wordnet_sense(label):
    assert id_of(WORDNET, label, "keep") == KEEP


@pytest.mark.parametrize(
    ("label", "lemma", "expected"),
    [
        ("keep%2:30:11::", "keep", "keep%2:41:00::"), ("operate.v.01", "run", "run%2:41:02::"),
        ("cancel.v.01", "call", "call_off%2:41:00::"), ("restrain.v.01", "keep back", "keep_back%2:41:00::"),
        ("wash_one-s_hands%2:32:00::", "wash", "wash_one's_hands%2:32:00::"), ("call.07", "call", "call%2:31:13::"),
        ("keep.v.01", "run", None), ("keep.v.99", "keep", None), ("keep.v.00", "keep", None), ("1", "keep", None),
        ("keep%2:42:99::", "keep", None), ("run%1:04:00::", "run", None), ("say.01", "say", None),
        ("oewn-02681795-v", "keep", None),
    ],
)  # fmt: skip
def test_what_a_label_names_in_wordnet(label, lemma, expected):
    assert id_of(WORDNET, label, lemma) == expected


@pytest.mark.parametrize(
    ("label", "lemma", "expected"),
    [
        ("Scrumptious%3:00:00:tasty:00", "", "scrumptious%5:00:00:tasty:00"), ("good%3:00:01::", "", "good%3:00:01::"),
        ("dog.n.01", "", "dog%1:05:00::"), ("02084071-n", "domestic dog", "domestic_dog%1:05:00::"),
        ("full.s.06", "good", "good%5:00:00:ample:00"), ("full.s.04", "good", "good%5:00:00:ample:00"),
        ("Manage", "run", "Manage"), ("run.01", "run", "run.01"), ("38201", "activate", "38201"),
    ],
)  # fmt: skip
def test_labels_of_any_part_of_speech_become_keys(label, lemma, expected):
    assert wordnet_key(label, lemma) == expected


def test_a_wordnet_sense_elsewhere_and_in_words():
    say = WORDNET.senses("say")[0]
    assert WORDNET.other_ids(say) | {"ili": "", "oewn": ""} == {
        "roleset": "say.01", "verbnet": "say-37.7-1-1", "ili": "", "oewn": "",
    }  # fmt: skip
    assert WORDNET.other_ids(WORDNET.senses("keep")[0]) == {"ili": "i35066", "oewn": "oewn-02687605-v"}
    described = WORDNET.describe(WORDNET.senses("call_off")[0])
    assert "postpone" in described.definition
    assert "call off" in described.synonyms
    assert [text[start:end] for text, start, end in described.examples] == ["Call", "cancel", "scrub", "scratch"]


def test_rolesets():
    assert [PROPBANK.senses(verb)[0].id for verb in ("be", "have", "realise")] == ["be.01", "have.03", "realize.01"]
    for label in ("give_up.07", "give.07", "Give-Up-07", "07"):
        assert PROPBANK.sense(label, "give")[:2] == ("give_up", "give_up.07")
    assert id_of(PROPBANK, "have.lv", "have") == "have.LV"
    assert id_of(PROPBANK, "state.v.01", "say") == id_of(PROPBANK, "say-37.7-1-1", "say") == "say.01"
    assert id_of(PROPBANK, "take.01", "give") is id_of(PROPBANK, "1", "give") is None
    assert PROPBANK.other_ids(PROPBANK.senses("say")[0]) == {"verbnet": "say-37.7-1-1"}


def test_verbnet_classes():
    for label in ("see-30.1-1", "see-30.1", "30.1", "SEE-30.1-1-1", "see%2:39:00::"):
        assert id_of(VERBNET, label, "see") == "see-30.1-1"
    assert id_of(VERBNET, "peer-30.1", "see") is id_of(VERBNET, "30", "see") is None
    assert VERBNET.other_ids(VERBNET.senses("say")[0]) == {"roleset": "say.01"}


def test_offline_with_an_empty_home(tmp_path):
    program = """
from verbwsd.errors import ResourceError
from verbwsd.inventories import frame_texts
from verbwsd.inventories.registry import named
from verbwsd.lexicon.morphology import lemma_of
from verbwsd.resources import nltk_data

def unreachable(name):
    print("fetch")
    raise ResourceError("no network")

nltk_data.nltk_corpus = frame_texts._fetch = unreachable
for inventory in map(named, ("wordnet", "propbank", "verbnet")):
    senses = inventory.senses(lemma_of("said", "VBD"))
    assert inventory.other_ids(senses[0]) and inventory.sense("state.v.01", "say") == senses[0]
    print(inventory.kind)
    assert not any(any(inventory.describe(sense)) for sense in senses)
"""
    environment = os.environ | {"VERBWSD_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["wordnet", "fetch", "propbank", "fetch", "verbnet", "fetch"], done.stderr
    assert (done.returncode, done.stderr.count("definitions are left empty")) == (0, 3)


def test_a_damaged_table_of_ids(tmp_path, monkeypatch):
    shutil.copytree(shipped.FOLDER / "verbnet", tmp_path / "damaged")
    next((tmp_path / "damaged").glob("senses_values*")).write_bytes(b"")
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    with pytest.raises(ResourceError, match="reinstall verbwsd"):
        shipped.shipped("damaged", "senses")


FRAME = b"""<frameset><predicate lemma="keep"><roleset id="keep.01" name="go on  having">
<aliases><alias pos="v">keep</alias><alias pos="n">keeping</alias></aliases>
<example name="keep-v: plain"><text>Ida *-1 kept it</text><propbank><rel relloc="2">kept</rel></propbank></example>
<example name="keep-n: noun"><text>in her keeping</text><propbank><rel relloc="2">keeping</rel></propbank></example>
</roleset></predicate></frameset>"""
CLASS = b"""<VNCLASS ID="keep-15.2"><MEMBERS><MEMBER name="keep" wn=""/><MEMBER name="hoard" wn=""/></MEMBERS>
<FRAMES><FRAME><EXAMPLES><EXAMPLE> Ida hoarded tins. </EXAMPLE></EXAMPLES></FRAME></FRAMES></VNCLASS>"""


@pytest.mark.parametrize(
    ("name", "content", "label", "expected"),
    [
        ("PropBank", FRAME, "keep.01", Description("go on having", ("keep",), (("Ida kept it", 4, 8),))),
        ("VerbNet", CLASS, "keep-15.2", Description("keep, like hoard", ("hoard",), (("Ida hoarded tins.", 4, 11),))),
    ],
    ids=["PropBank", "VerbNet"],
)
def test_descriptions_come_only_from_the_pinned_files(tmp_path, monkeypatch, name, content, label, expected):
    monkeypatch.setenv("VERBWSD_HOME", str(tmp_path / "home"))
    source, kind = frame_texts.SOURCES[name], name.lower()
    with tarfile.open(tmp_path / f"{kind}.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo(f"repository/{source.folder}/keep.xml")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    with pytest.raises(ResourceError, match="does not hold"):
        frame_texts.install_found(tmp_path)
    monkeypatch.setitem(frame_texts.SOURCES, name, source._replace(sha256=hashlib.sha256(content).hexdigest()))
    assert frame_texts.install_found(tmp_path) == [name]
    monkeypatch.setattr(frame_texts, f"{kind}_texts", tried_once(name, lambda: frame_texts._texts(name)))
    assert named(kind).describe(named(kind).sense(label, "keep")) == expected


@pytest.mark.parametrize(
    ("text", "entry", "start"),
    [
        ("The call came, so I called.", "call", 20), ("Call Ida and call it off.", "call_off", 13),
        ("Her leaves of absence end when we leave.", "leave", 34), ("She re-ran it.", "re-run", 4),
        ("It's what it was.", "be", 13), ("A caller rang.", "call", None),
    ],
)  # fmt: skip
def test_finding_an_unmarked_verb(text, entry, start):
    assert (verb_span(text, [entry]) or [None])[0] == start


def test_a_phrasal_verbs_bare_labels_are_its_own():
    labels = Labels({"call": ["2", "1", "2"], "call_off": ["1", "3"]})
    assert labels.senses("call") == (Sense("call", "2", 0), Sense("call", "1", 1))
    assert (labels.verb_of("call_off"), labels.sense("1", "call_off").entry) == ("call_off", "call_off")
    assert labels.sense("3", "call") is None


def test_extending_wordnet():
    old_key = "keep_at%2:42:77::"
    rows = [
        (Sense("keep", "store-data"), Description("save to disk")),
        (Sense("keep", KEEP), Description("leave as it is")),
        (Sense("keep_at", old_key), Description()),
        (Sense("text", "send"), Description("send a message")),
    ]
    both, own = Extended(WORDNET, Dictionary(rows)), WORDNET.senses("keep")
    assert both.senses("keep") == (*own, Sense("keep", "store-data", len(own)))
    assert both.sense("store-data", "keep") == both.senses("keep")[-1]
    assert both.sense("keep.v.01", "keep") == both.sense(KEEP, "keep") == own[0]
    assert both.sense(old_key, "keep").entry == "keep_at"
    assert {"keep_at", "keep_up"} <= set(both.phrases("keep"))
    assert set(both.entries()) - set(WORDNET.entries()) == {"keep_at", "text"}
    assert both.describe(both.senses("keep")[-1]).definition == "save to disk"
    assert both.describe(own[0]) == WORDNET.describe(own[0])._replace(definition="leave as it is")
    assert (both.other_ids(own[0]), both.other_ids(both.senses("text")[0])) == (WORDNET.other_ids(own[0]), {})


def test_inventories_survive_json():
    row = Sense("run", "1a", group="1"), Description("jog", ("trot",), (("I ran.", 2, 5),))
    before = Extended(Extended(PROPBANK, Labels({"run": ["b", "a"]})), Dictionary([row]))
    after = from_stored(json.loads(json.dumps(to_stored(before))))
    assert after.senses("run") == before.senses("run")
    assert after.describe(after.senses("run")[-1]) == row[1]


def test_unknown_inventories():
    class Unregistered(Labels):
        pass

    with pytest.raises(InputError, match="Did you mean 'wordnet'"):
        named("wordnett")
    with pytest.raises(ModelError, match="entry point"):
        to_stored(Unregistered())
    with pytest.raises(ModelError, match="install the plug-in"):
        from_stored({"kind": "os:system", "content": {}})


def test_an_inventory_from_a_plug_in(tmp_path, write, monkeypatch, request):
    write("cookery-1.0.dist-info/METADATA", "Name: cookery\nVersion: 1.0\n")
    write(
        "cookery-1.0.dist-info/entry_points.txt",
        "[verbwsd.inventories]\nkitchen = cookery:Kitchen\nburnt = cookery:Missing\nraw = cookery:Sense\n",
    )
    write(
        "cookery.py",
        "from verbwsd.inventories.base import Sense\n"
        "from verbwsd.inventories.listed import ListedInventory\n"
        "class Kitchen(ListedInventory):\n"
        "    kind = 'kitchen'\n"
        "    def __init__(self): super().__init__([Sense('reduce', 'thicken')])\n",
    )
    monkeypatch.syspath_prepend(tmp_path)
    plugins._entry_points.cache_clear()
    request.addfinalizer(plugins._entry_points.cache_clear)
    assert "kitchen" in names()
    assert from_stored(to_stored(named("kitchen"))).senses("reduce") == (Sense("reduce", "thicken"),)
    with pytest.raises(ResourceError, match=r"'burnt'.*AttributeError.*the package cookery"):
        named("burnt")
    with pytest.raises(ResourceError, match="subclass of SenseInventory"):
        named("raw")
