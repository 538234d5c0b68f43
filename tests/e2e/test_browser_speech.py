"""Speaking through Chromium's fake microphone, and listening."""

import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from guardian.models.hearing import HEARD_RATE
from guardian.speech.faculties import AI_NOTICE
from tests.e2e.test_accessibility import faults_of
from tests.support.browsers import press, visiting
from tests.support.processes import wait_for
from tests.support.sounds import NotingModel, as_wav, give_speech, spoken

WATCH_MICROPHONE = """
    const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    window.tracks = [];
    navigator.mediaDevices.getUserMedia = async (wanted) => {
        const stream = await ask(wanted);
        tracks.push(...stream.getTracks());
        return stream;
    };
"""
WATCH_SPEAKER = """
    const start = AudioBufferSourceNode.prototype.start;
    window.played = [];
    AudioBufferSourceNode.prototype.start = function (at) {
        played.push(...this.buffer.getChannelData(0).filter(Boolean).map((each) => each * 2 ** 15).slice(0, 1e4));
        window.speaker = this.context;
        start.call(this, at);
    };
"""


@pytest.fixture(scope="module")
def with_microphone(chromium, real_models, tmp_path_factory):
    sound = np.concatenate([np.zeros(HEARD_RATE), spoken(real_models, "I would like to see more about the weather.")])
    (file := tmp_path_factory.mktemp("microphone") / "said.wav").write_bytes(as_wav(sound))
    arguments = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={file}%noloop"]
    arguments += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with chromium.browser_type.launch(executable_path=program, args=arguments) as browser:
        yield browser


@pytest.fixture
def page(with_microphone, app):
    with visiting(with_microphone, app) as page:
        page.context.grant_permissions(["microphone"])
        page.add_init_script(WATCH_MICROPHONE + WATCH_SPEAKER)
        page.set_viewport_size({"width": 375, "height": 700})
        yield page


def start_recording(page):
    page.get_by_role("button", name="Speak").press("Enter")
    expect(page.get_by_role("button", name="Speak", pressed=True)).to_be_focused()


def microphone_is_off(page):
    return page.evaluate("tracks.length && tracks.every((each) => each.readyState === 'ended')")


def test_speech_lands_in_the_chat_box_to_be_checked(page, app, real_models):
    real_models.transcriber.fetch()
    give_speech(app, real_models.transcriber)
    page.goto("/chat")
    page.get_by_label("Your message").fill("Hello.")
    start_recording(page)
    assert faults_of(page) == []
    page.wait_for_timeout(5_000)
    page.keyboard.press("Space")
    expect(page.get_by_label("Your message")).to_have_value(re.compile(r"^Hello\. .*about the weather"))
    expect(page.get_by_label("Your message")).to_be_focused()
    assert microphone_is_off(page)
    expect(page.locator(".turn")).to_have_count(0)


def test_the_value_box_asks_before_a_download_and_escape_discards(page, app):
    give_speech(app, ear := NotingModel("More owls", is_here=False))
    page.goto("/values")
    page.agrees = False
    press(page, "Speak")
    expect(page.get_by_text("Nothing was downloaded.")).to_be_visible()
    assert ("12 MB" in page.asked[0], ear.is_here, microphone_is_off(page)) == (True, False, True)
    page.agrees = True
    press(page, "Speak")
    expect(page.get_by_text("Downloaded. Press Speak")).to_be_visible()

    start_recording(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Speak", pressed=False)).to_be_visible()
    assert (ear.given, microphone_is_off(page)) == ([], True)

    page.get_by_role("button", name="Speak").evaluate("(button) => { button.dataset.seconds = 1; }")
    press(page, "Speak")
    expect(page.locator("#statement")).to_have_value("More owls")
    expect(page.locator("#new-preview")).to_contain_text("owls")
    assert app.values.all() == []


def test_a_refused_microphone_and_silence_are_explained(page, app):
    give_speech(app, NotingModel(""))
    page.goto("/chat")
    start_recording(page)
    press(page, "Speak")
    expect(page.get_by_text("No speech was heard.")).to_be_visible()
    page.context.clear_permissions()
    page.context.grant_permissions([])
    press(page, "Speak")
    expect(page.get_by_role("alert")).to_contain_text("Allow it for this page")


def test_a_reply_is_played_whole_and_a_reading_can_be_stopped(page, app, model):
    give_speech(app, voice=(voice := NotingModel(is_here=False)))
    model.replies = ["That sounds lovely."]
    list(app.talk("I had a long walk today"))
    page.goto("/chat")
    page.get_by_role("button", name="Listen").press("Enter")
    expect(page.get_by_role("button", name="Stop : this reply")).to_be_focused()
    expect(page.get_by_role("button", name="Listen")).to_be_focused()
    assert ("12 MB" in page.asked[0], voice.given) == (True, [AI_NOTICE, "That sounds lovely."])
    assert page.evaluate("played") == [1] * 8_000

    app.values.state("More owls")
    app.digests.make(app.clock.today())
    page.goto("/")
    voice.sound_of = lambda _: b"\x01\x00" * 1_000_000
    page.locator("#digest").get_by_role("button", name="Listen").click()
    wait_for(lambda: page.evaluate("window.speaker?.state") == "running")
    assert faults_of(page) == []
    page.locator("#digest").get_by_role("button", name="Stop").click()
    wait_for(lambda: page.evaluate("speaker.state") == "closed")
