"""Fetching and taking over resources, against a server on the loopback address."""

import hashlib
import io
import shutil
import socket
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.api import resources
from verbwsd.parsing import benepar_parser
from verbwsd.parsing.parser import Parser
from verbwsd.resources import nltk_data, public_corpora, spacy_models
from verbwsd.resources.archives import tar_members, unpack, zip_members
from verbwsd.resources.download import download

CORPUS = b'<lexelt item="run.v"><instance id="1"><context>He <head>ran</head>.</context></instance></lexelt>'


class Handler(SimpleHTTPRequestHandler):
    """Serves files, after playing out the faults that a test has queued."""

    def do_GET(self):
        match self.server.faults.pop(0) if self.server.faults else None:
            case None:
                super().do_GET()
            case "hang up":
                self.close_connection = True
            case status:
                self.send_error(status, explain="Access to this site is blocked")

    def copyfile(self, source, destination):
        destination.write(source.read(10 if "cut" in self.path else -1))


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBWSD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def faults():
    return []


@pytest.fixture
def pauses(monkeypatch):
    """The waits before retries, which are skipped."""
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=(seconds := []).append))
    return seconds


@pytest.fixture
def server(tmp_path, home, faults, pauses, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("VERBWSD_SOURCE", "makers")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served")) as running:
        running.faults = faults
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{running.server_port}"
        monkeypatch.setattr(public_corpora, "HOST", address)
        monkeypatch.setattr(nltk_data, "HOST", address)
        monkeypatch.setattr(nltk_data, "BENEPAR_INDEX", f"{address}/index.xml")
        monkeypatch.setattr(nltk_data, "_nltk_search_path", list)
        monkeypatch.setattr(spacy_models, "RELEASES", address)
        monkeypatch.setattr(spacy_models, "find_spec", lambda _: None)
        yield address
        running.shutdown()


@pytest.fixture
def publish(server, write, monkeypatch):
    def file(name, content, served=None):
        if served != b"":
            write(f"served/{name}", served or content)
        return public_corpora.PublicFile("senseval2", name, hashlib.sha256(content).hexdigest())

    def publish(name="test.xml", served=None):
        corpus = public_corpora.PublicCorpus(file(name, CORPUS, served), file("key", b"run 1 a"), file("map", b"a g"))
        monkeypatch.setitem(public_corpora.PUBLIC_CORPORA, "senseval2:test", corpus)

    return publish


def test_a_public_corpus_brings_its_key_sense_map_and_credit(publish, caplog):
    publish()
    with caplog.at_level("INFO", "verbwsd"):
        corpus = verbwsd.read_corpus("senseval2:test")
    assert (corpus[0].senses, corpus.sensemap) == (("a",), {"a": "g"})
    assert "University of Pennsylvania" in caplog.text


@pytest.mark.parametrize(
    ("name", "served", "message"),
    [("cut.xml", None, "cut off"), ("test.xml", b"other", "wrong checksum"), ("test.xml", b"", "404")],
)
def test_a_failed_download_leaves_nothing_and_says_where_to_put_the_file(publish, home, name, served, message):
    publish(name, served)
    with pytest.raises(VerbWSDError, match=f"(?s){message}.*put the published {name} in .*senseval2"):
        verbwsd.read_corpus("senseval2:test")
    assert [path for path in home.rglob("*") if path.is_file() and path.name != ".lock"] == []


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("fetch", [nltk_data.nltk_corpus, nltk_data.benepar_model])
def test_other_packages_come_from_their_index(server, write, fetch):
    archive = write("served/tiny.zip", zipped({"tiny/file": "content"})).read_bytes()
    write(
        "served/index.xml",
        f'<d><package id="tiny" url="{server}/tiny.zip" checksum="{hashlib.md5(archive).hexdigest()}"/></d>',
    )
    assert (fetch("tiny") / "file").read_text() == "content"


def test_passing_faults_are_retried(publish, faults):
    publish()
    faults += [503, "hang up"]
    assert verbwsd.read_corpus("senseval2:test")[0].senses == ("a",)


@pytest.mark.parametrize(("status", "message"), [(200, "a proxy may be blocking it"), (403, "refused with status 403")])
def test_a_block_page_is_named_and_not_retried(server, faults, pauses, status, message):
    faults += [status]
    with pytest.raises(VerbWSDError, match=f"(?s){message}.*setup --from"):
        spacy_models.spacy_pipeline("en_core_web_lg")
    assert not pauses


def test_offline_nothing_is_retried(server, pauses, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(VerbWSDError, match="cannot connect"):
            download(f"http://127.0.0.1:{deaf.getsockname()[1]}/file", tmp_path, None)
    assert not pauses


def test_a_download_stops_at_the_limit(publish, monkeypatch):
    publish()
    monkeypatch.setattr("verbwsd.limits.FILE_BYTES", 20)
    with pytest.raises(VerbWSDError, match=r"test.xml: over the limit"):
        public_corpora.public_file(public_corpora.PUBLIC_CORPORA["senseval2:test"].text)


def test_a_corpus_of_ours_must_match_its_pinned_checksum(server, write, monkeypatch):
    archive = write("served/packages/corpora/brown.zip", zipped({"brown/file": "content"})).read_bytes()
    with pytest.raises(VerbWSDError, match="wrong checksum"):
        nltk_data.nltk_corpus("brown")
    monkeypatch.setitem(nltk_data.PACKAGES, "brown", hashlib.sha256(archive).hexdigest())
    assert (nltk_data.nltk_corpus("brown") / "file").read_text() == "content"


LARGE = "en_core_web_lg-3.8.0"
WHEEL = zipped({f"en_core_web_lg/{LARGE}/config.cfg": "config"})


def source_archive():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo(f"{LARGE}/en_core_web_lg/{LARGE}/config.cfg")
        member.size = 6
        archive.addfile(member, io.BytesIO(b"config"))
    return data.getvalue()


def test_a_spacy_pipeline_comes_from_its_makers_only_if_it_matches(server, write, monkeypatch):
    write(f"served/{LARGE}/{LARGE}-py3-none-any.whl", WHEEL)
    with pytest.raises(VerbWSDError, match="wrong checksum"):
        spacy_models.spacy_pipeline("en_core_web_lg")
    release = spacy_models.Release(hashlib.sha256(WHEEL).hexdigest(), "", "")
    monkeypatch.setitem(spacy_models.PUBLISHED, "en_core_web_lg", release)
    assert (spacy_models.spacy_pipeline("en_core_web_lg") / "config.cfg").read_text() == "config"


@pytest.mark.parametrize("in_folder", [True, False])
@pytest.mark.parametrize(
    ("name", "content"),
    [(f"{LARGE}-py3-none-any.whl", WHEEL), (f"{LARGE}.tar.gz", source_archive())],
    ids=["whl", "tar"],
)
def test_setup_takes_spacys_own_archives(server, write, name, content, in_folder):
    archive = write(f"usb/{name}", content[:-6])
    with pytest.raises(VerbWSDError, match="the archive is damaged"):
        verbwsd.setup(archive.parent if in_folder else archive)
    archive.write_bytes(content)
    assert resources._take(archive.parent if in_folder else archive) == ["en_core_web_lg"]
    assert (spacy_models.spacy_pipeline("en_core_web_lg") / "config.cfg").read_text() == "config"


def test_setup_takes_folders_and_loose_zip_files_but_no_pipeline_of_another_spacy(server, write, tmp_path):
    write("usb/en_core_web_lg-3.7.1-py3-none-any.whl", WHEEL)
    with pytest.raises(VerbWSDError, match="made for another spaCy"):
        verbwsd.setup(tmp_path / "usb")
    write(f"usb/{LARGE}/config.cfg", "config"), write("usb/nltk_data/corpora/brown/file", "")
    write("usb/semcor.zip", zipped({"semcor/file": ""}))
    assert sorted(resources._take(tmp_path / "usb")) == ["brown", "en_core_web_lg", "semcor"]


def test_trf_asks_for_its_extra_before_it_downloads(server):
    with pytest.raises(VerbWSDError, match=r"pip install '.\[trf\]'"):
        spacy_models.spacy_pipeline("en_core_web_trf")


@pytest.mark.parametrize("file", ["meta.json", "config.cfg", "vocab/vectors"])
def test_a_damaged_pipeline_comes_with_advice(tmp_path, monkeypatch, file):
    whole = spacy_models.spacy_pipeline(spacy_models.DEFAULT)
    monkeypatch.setenv("VERBWSD_HOME", str(tmp_path))
    folder = shutil.copytree(whole, tmp_path / "resources" / "spacy" / spacy_models.DEFAULT)
    (folder / file).write_bytes(b"")
    with pytest.raises(VerbWSDError, match=f"(?s){folder.name}.*Delete that folder"):
        Parser(str(folder)).analyse(["He ran."])


def test_a_parse_that_ran_out_of_memory_is_not_remembered(tmp_path, monkeypatch):
    pytest.importorskip("benepar", reason="the benepar extra is not installed")
    from nltk import Tree

    def short_of_memory(_):
        raise RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 9000000 bytes")

    model = SimpleNamespace(parse_sents=short_of_memory)
    monkeypatch.setattr(benepar_parser, "_parser", lambda _: model)
    parser = Parser(f"benepar:{tmp_path}")
    monkeypatch.setattr("verbwsd.cache.cache_path", lambda: tmp_path.parent / "analyses.sqlite")
    text = "Birds sing"
    with pytest.raises(VerbWSDError, match="ran out of memory"):
        parser.analyse([text])
    model.parse_sents = lambda _: [Tree.fromstring("(TOP (VP (VBD a) (NN b)))")]
    assert parser.analyse([text])[text].brackets


def test_archives_unpack_only_inside_their_folder(write, tmp_path):
    with pytest.raises(VerbWSDError, match="outside its folder"):
        unpack(zip_members(write("a.zip", zipped({"../escaped": "x"}))), tmp_path / "inside")
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, ".."
        archive.addfile(link), archive.addfile(tarfile.TarInfo("link/escaped"), io.BytesIO())
    unpack(tar_members(io.BytesIO(data.getvalue())), tmp_path / "inside")
    assert not (tmp_path / "escaped").exists()
