"""The server, over real sockets on the loopback address."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from browsers import chromium

uvicorn = pytest.importorskip("uvicorn", reason="the server extra is not installed")
pytest.importorskip("fastapi", reason="the server extra is not installed")

from verbwsd.errors import InputError  # noqa: E402
from verbwsd.server import admission, running, schemas  # noqa: E402
from verbwsd.server.app import create_app  # noqa: E402
from verbwsd.tagging.tagger import Tagger  # noqa: E402

JSON = {"Content-Type": "application/json"}
TEXT = "😀 She runs a <b>cafe</b>. They called off the strike."


def ask(port, path, body=None, headers=JSON):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        sent = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, sent, headers)
        response = connection.getresponse()
        return response.status, json.load(response)


def begun(port, length, start=b""):
    """A request whose body is still to come."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("POST", "/tag", start, {**JSON, "Content-Length": str(length)})
    return closing(connection)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def serving(taggers):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(taggers), log_config=None))
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def taggers(wordnet_model, own_model):
    return {"senses": Tagger(wordnet_model), "own": Tagger(own_model)}


@pytest.fixture(scope="module")
def port(taggers):
    with serving(taggers) as port:
        yield port


def test_a_text_and_a_batch_get_the_taggers_answers(port, taggers):
    status, answer = ask(port, "/tag", {"text": TEXT, "top": 2})
    assert status == 200
    expected = [verb.to_dict() for verb in taggers["senses"].tag_texts([TEXT], top=2)[0]]
    assert answer == {"model": "senses", "verbs": json.loads(json.dumps(expected))}
    assert [TEXT[verb["start"] : verb["end"]] for verb in answer["verbs"]] == ["runs", "called"]
    assert not schemas.TaggedText(**answer).verbs[0].model_extra, "the OpenAPI description lacks a field"
    batch = ask(port, "/tag/batch", {"texts": [TEXT, ""], "top": 2})[1]
    assert batch["results"] == [answer["verbs"], []]
    assert ask(port, "/tag", {"text": "We keep it.", "min_confidence": 1})[1]["verbs"][0]["sense"] is None


def test_marked_sentences_and_an_entrys_senses(port):
    answer = ask(port, "/predict", {"sentences": ["She [runs] a cafe.", "We [sing]."], "model": "own"})[1]
    runs, sing = schemas.Answers(**answer).results
    assert (runs.sense, runs.gloss, sing.sense) == ("manage", "be in charge of", None)
    own = ask(port, "/senses?entry=run&model=own")[1]["senses"]
    assert ("manage", "be in charge of") in [(sense["sense"], sense["gloss"]) for sense in own]
    phrasal = schemas.Senses(**ask(port, "/senses?entry=Call+off")[1]).senses
    assert {sense.entry for sense in phrasal} == {"call_off"}
    assert "postpone" in phrasal[0].gloss
    assert {"call", "call_up"} < {
        sense["entry"] for sense in ask(port, "/senses?entry=call_off&related=1")[1]["senses"]
    }


def test_it_describes_itself(port):
    assert ask(port, "/health") == (200, {"status": "ok"})
    assert ask(port, "/models") == (200, {"models": ["senses", "own"]})
    description = ask(port, "/openapi.json")[1]
    assert description["components"]["schemas"]["TagText"]["properties"]["model"]["enum"] == ["senses", "own", None]
    assert set(description["paths"]) == {"/tag", "/tag/batch", "/predict", "/senses", "/models", "/health"}


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/tag", {"text": None}, 422, "text: Input should be a valid string"),
        ("/tag", {"txt": "He ran."}, 422, "text: Field required, txt: Extra inputs"),
        ("/tag", {"text": "", "\ud800": 1}, 422, "Input should be a valid string"),
        ("/tag", {"text": "He ran.", "top": 0}, 422, "top: Input should be greater"),
        ("/tag", {"text": "He ran.", "min_confidence": float("nan")}, 422, "min_confidence: "),
        ("/tag/batch", {"texts": ["He ran.", "We \ud83d"]}, 422, "texts[1]: character 3 is half of a surrogate"),
        ("/predict", {"sentences": ["He [ran].", "He ran."]}, 422, "sentences[1]: 'He ran.': no target"),
        ("/tag", b'{"text": "He ran."', 422, "not JSON: Expecting ',' delimiter at character 18"),
        ("/tag", b'{"text": "Zo\xeb ran."}', 400, "not UTF-8"),
        ("/tag", b"[" * 100_000, 400, "nested too deeply"),
        ("/tag", {"text": "a" * (schemas.CHARACTERS + 1)}, 413, "over the limit of 200,000"),
        ("/tag/batch", {"texts": ["a" * 1000] * 201}, 413, "201,000 characters"),
        ("/predict", {"sentences": [0] * 1001}, 413, "a batch of 1,001"),
        ("/senses?entry=zzz", None, 404, "no entry 'zzz'"),
        ("/tag", {"text": "He ran.", "model": "wordnet"}, 404, "Choose from: own, senses"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(port, path, body, status, message):
    answer = ask(port, path, body)
    assert answer[0] == status
    assert message in answer[1]["detail"]


def test_a_form_is_told_to_send_json(port):
    assert ask(port, "/tag", {"text": "He ran."}, headers={})[0] == 415


def test_a_large_body_is_refused_before_it_comes_or_as_it_does(port):
    with begun(port, admission.BODY_BYTES + 1) as connection:
        assert connection.getresponse().status == 413
    assert ask(port, "/tag", iter([b" " * admission.BODY_BYTES, b"{}"]))[0] == 413


def test_a_body_that_never_comes_is_given_up(port, monkeypatch):
    monkeypatch.setattr(admission, "BODY_SECONDS", 0.1)
    with begun(port, 10) as connection:
        assert connection.getresponse().status == 408


@pytest.mark.parametrize(("limit", "value"), [("REQUESTS_AT_ONCE", 2), ("BYTES_AT_ONCE", 50)])
def test_overload_gets_503_and_passes(port, taggers, monkeypatch, limit, value):
    both_working, go_on, tag = threading.Barrier(3), threading.Event(), Tagger.tag_texts

    def held(*arguments, **options):
        if not go_on.is_set():
            both_working.wait(60), go_on.wait(60)
        return tag(*arguments, **options)

    monkeypatch.setattr(admission, limit, value)
    monkeypatch.setattr(Tagger, "tag_texts", held)
    body = {"text": "He ran."}
    with ThreadPoolExecutor(2) as clients:
        accepted = [clients.submit(ask, port, "/tag", body) for _ in range(2)]
        both_working.wait(60)
        statuses = ask(port, "/tag", body)[0], ask(port, "/health")[0]
        go_on.set()
    assert statuses == (503, 200)
    assert [request.result()[0] for request in accepted] == [200, 200]
    assert ask(port, "/tag", body)[0] == 200


def test_requests_at_once_get_the_answers_that_they_get_alone(port):
    bodies = [("/tag", {"text": f"He kept {count} cows."}) for count in range(10)]
    bodies += [("/predict", {"sentences": [f"He [kept] {count} going."]}) for count in range(10)]
    with ThreadPoolExecutor(8) as clients:
        together = list(clients.map(lambda request: ask(port, *request), bodies))
    assert together == [ask(port, *request) for request in bodies]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_the_command_listens_on_loopback_and_finishes_what_it_accepted(cli, own_model):
    def refuses_connections():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port))

    with subprocess.Popen(cli.command("serve", own_model.folder, "--port", 0), stderr=subprocess.PIPE) as server:
        try:
            port = int(re.search(rb"http://127\.0\.0\.1:(\d+)/", server.stderr.readline())[1])
            body = json.dumps({"text": "She runs a cafe.", "model": own_model.folder.name}).encode()
            with begun(port, len(body), body[:5]) as connection:
                assert ask(port, "/health")[0] == 200  # By now the first request has been accepted.
                server.send_signal(signal.SIGTERM)
                wait_for(refuses_connections)
                connection.send(body[5:])
                assert json.load(connection.getresponse())["verbs"][0]["sense"] == "manage"
            assert (server.wait(60), server.stderr.read()) == (0, b"")
        finally:
            server.kill()


def test_a_port_in_use_and_two_models_of_one_name_are_refused(port, own_model, wordnet_model):
    with pytest.raises(InputError, match=f"cannot listen on .* port {port}"):
        running.serve(["wordnet"], "127.0.0.1", port, 1)
    with pytest.raises(InputError, match="two models would be served as 'model'"):
        running.serve([str(own_model.folder), str(wordnet_model.folder)], "127.0.0.1", 0, 1)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_by_keyboard(port, browser, width):
    from selenium.webdriver import Keys

    def press(*keys):
        browser.switch_to.active_element.send_keys(*keys)
        return browser.switch_to.active_element

    def shown(selector):
        wait_for(lambda: any(element.text for element in browser.find_elements("css selector", selector)))
        return browser.find_elements("css selector", selector)

    metrics = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": width < 500}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.get(f"http://127.0.0.1:{port}/")
    shown("option")
    text = f"{TEXT} <img src=x onerror=alert(1)> {'w' * 200}"
    browser.execute_script("arguments[0].value = arguments[1]", press(Keys.TAB), text)  # The driver types no emoji.
    press(Keys.CONTROL, Keys.ENTER)
    assert [verb.text for verb in shown(".verb")][:2] == ["runs", "called"]
    assert shown("#tagged")[0].get_property("textContent") == text
    assert not browser.find_elements("css selector", "#tagged :not(.verb, .part)")

    assert [press(Keys.TAB) for _ in range(4)][-1].text == "called"
    press(Keys.ENTER)
    best = shown("#ranking li")[0].text
    assert re.match(r"(?s)\d+\.\d%\s+\w.*call_off%2", best)
    assert [shown(name)[0].text for name in ("#entry", ".part.chosen")] == ["call off", "off"]
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    assert press(Keys.ESCAPE).text == "called"

    browser.find_element("id", "model").send_keys(Keys.DOWN)
    shown(".verb")[0].click()
    assert "be in charge of" in shown("#ranking li")[0].text
    fetched = browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert all(address.startswith(f"http://127.0.0.1:{port}/") for address in fetched)
    assert browser.get_log("browser") == []


def test_the_manuals_example(taggers):
    example = re.search(r"(?s)```python\n(.*?)```", (Path(__file__).parent.parent / "docs/server.md").read_text())[1]
    with serving({"wordnet": taggers["senses"]}) as port:
        exec(example.replace(":8000/", f":{port}/"), names := {})
    assert [[verb["word"] for verb in verbs] for verbs in names["answer"]["results"]] == [["runs"], ["called"]]
