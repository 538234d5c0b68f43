"""Writing down speech, and reading aloud."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from connectors.errors import NotFoundError
from guardian.speech import scripts
from guardian.speech.faculties import SpeechModel, SpeechTask
from guardian.web.access import App
from guardian.web.api.log import get_output
from guardian.web.api.shapes import Day

router = APIRouter(tags=["speech"])

_SOUND: dict[str, Any] = {"requestBody": {"content": {"audio/wav": {"schema": {"type": "string", "format": "binary"}}}}}


class Transcription(BaseModel):
    text: str
    """Empty if nobody spoke."""


class Spoken(StreamingResponse):
    media_type = "audio/wav"


@router.post("/transcriptions", openapi_extra=_SOUND)
async def transcribe(app: App, request: Request) -> Transcription:
    """The body is a WAV, FLAC, MP3, AAC, M4A, MP4, Ogg or WebM file. Neither it nor its text is kept."""
    return Transcription(text=await run_in_threadpool(app.speech.transcribe, await request.body()))


@router.get("/speech-models/{faculty}")
def get_speech_model(app: App, faculty: SpeechTask) -> SpeechModel:
    return app.speech.model_for(faculty)


@router.put("/speech-models/{faculty}")
def fetch_speech_model(app: App, faculty: SpeechTask) -> SpeechModel:
    """Downloads it now, as its first use would. `/status` has the progress."""
    app.speech.fetch(faculty)
    return app.speech.model_for(faculty)


@router.get("/outputs/{log_id}/speech", response_class=Spoken)
def read_output_aloud(app: App, log_id: str) -> Spoken:
    """A reply, or any other text that Guardian has shown."""
    output = get_output(app, log_id)
    if output.forgotten or output.flag:  # The log keeps what the auditor stopped, such as a claim to be human.
        raise NotFoundError(cause="That text was forgotten or stopped, so it is not read aloud.", fix="Choose another.")
    return Spoken(app.speech.read_aloud(scripts.of_text(output.text)))


@router.get("/briefing/speech", response_class=Spoken)
def read_briefing_aloud(app: App) -> Spoken:
    return Spoken(app.speech.read_aloud(scripts.of_briefing(app.glancer.glance())))


@router.get("/digest/{date}/speech", response_class=Spoken)
def read_digest_aloud(app: App, day: Day) -> Spoken:
    """As it stands: this writes none."""
    return Spoken(app.speech.read_aloud(scripts.of_digest(app.digests.get(day))))
