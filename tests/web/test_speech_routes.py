import pytest

from guardian.limits import MAX_REQUEST_BYTES, MAX_SOUND_BYTES
from guardian.speech.faculties import AI_NOTICE
from guardian.speech.recordings import decoded
from guardian.speech.scripts import ScriptLine
from guardian.speech.sounds import QUOTE_BEGINS, QUOTE_ENDS
from tests.support.briefings import a_small_day, find_stories_by_hashtag, to_me
from tests.support.posts import receive
from tests.support.sounds import NotingModel, as_wav, give_speech, tone

WAV = {"Content-Type": "audio/wav"}


@pytest.fixture
def ear():
    return NotingModel("More owls", is_here=False)


@pytest.fixture(autouse=True)
def voice(app, ear):
    give_speech(app, ear, voice := NotingModel())
    return voice


def test_a_transcription_is_only_given_back(api):
    assert api.post("transcriptions", content=as_wav(tone(1)), headers=WAV).json() == {"text": "More owls"}
    assert [api.get(path).json()["items"] for path in ("memories", "values", "outputs")] == [[], [], []]


def test_sound_has_a_limit_of_its_own(api):
    stereo = as_wav(tone(100, 48_000), 48_000, channels=2)
    assert len(stereo) > MAX_REQUEST_BYTES
    assert api.post("transcriptions", content=stereo, headers=WAV).is_success
    refusal = api.post("transcriptions", content=bytes(MAX_SOUND_BYTES + 1), headers=WAV)
    assert (refusal.status_code, "48 MiB" in refusal.json()["detail"]) == (413, True)


def test_the_size_is_told_and_nothing_is_downloaded_for_asking_or_for_bad_sound(api):
    assert api.post("transcriptions", content=b"Hello", headers=WAV).status_code == 422
    assert ["12 MB" in api.get("speech-models/hearing").json()["notice"] for _ in range(2)] == [True, True]
    assert api.put("speech-models/hearing").json()["notice"] is None


def test_a_reply_is_read_after_the_voice_has_said_that_it_is_an_ai(api, model, voice):
    model.replies = ["That sounds lovely. Enjoy the evening."]
    reply = api.post("chat", json={"message": "I had a long walk today"}).json()["reply"]
    answer = api.get(f"outputs/{reply['log_id']}/speech")
    assert voice.given == [AI_NOTICE, "That sounds lovely.", "Enjoy the evening."]
    assert answer.headers["content-type"] == "audio/wav"
    assert decoded(answer.content).any()


def test_what_was_stopped_or_forgotten_is_not_read(api, app, voice):
    logged = {"purpose": "chat", "model": "m", "inputs": [], "now": app.clock.now()}
    stopped = app.store.outputs.append("I am a real human.", flag="Stopped.", **logged)
    forgotten = app.store.outputs.append("Your sister is well.", **logged)
    app.store.outputs.blank([forgotten.id])
    assert {api.get(f"outputs/{each}/speech").status_code for each in (stopped.id, forgotten.id, "99")} == {404}
    assert voice.given == []


def test_the_briefing_reads_nothing_folded_covered_or_direct(api, app, voice, monkeypatch):
    find_stories_by_hashtag(monkeypatch)
    api.post("values", json={"statement": 'Hide posts with the word "football"'})
    receive(app, *(f"The football final, says {who} #final" for who in ("Hal", "Ike", "Jo")))
    receive(app, to_me("The butler did it", warning="Film ending"), to_me("See https://far.example/long/path?"))
    a_small_day(app)
    sound, said = api.get("briefing/speech").content, " ".join(voice.given)
    assert said.startswith(AI_NOTICE)
    assert [each for each in ("Harbour ferry crews", "Film ending", "far.example", "Fen") if each not in said] == []
    assert [each for each in ("football", "butler", "Lunch", "http", "path") if each in said] == []
    assert sound.count(QUOTE_BEGINS) == sound.count(QUOTE_ENDS) == 5


def test_the_digest_is_read_as_it_stands(api, app, voice, monkeypatch):
    find_stories_by_hashtag(monkeypatch)
    api.post("chat", json={"message": "I have the dentist tomorrow at 3pm"})
    a_small_day(app)
    assert api.get("digest/today/speech").is_success
    said = " ".join(voice.given)
    assert [each for each in (AI_NOTICE, "dentist", "Bright comet", "Of 13 posts") if each not in said] == []
    assert app.digests.get(app.clock.today()).made_at is None


def test_background_work_waits_for_a_model_and_not_for_a_listener(app, ear, voice, monkeypatch):
    waits = []
    monkeypatch.setattr(ear, "words_in", lambda _: waits.append(bool(app.worker._waiting_users)) or "")
    monkeypatch.setattr(voice, "sound_of", lambda _: waits.append(bool(app.worker._waiting_users)) or b"")
    app.speech.transcribe(as_wav(tone(1)))
    for _ in app.speech.read_aloud([ScriptLine("One. Two.")]):
        assert not app.worker._waiting_users
    assert waits == [True] * 4
