import socket
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.errors import InputError
from guardian.limits import MAX_SOUND_SECONDS
from guardian.models.hearing import HEARD_RATE, stretches_of
from guardian.speech.recordings import decoded
from tests.support.sounds import as_wav, encoded, tone

FORMATS = [("webm", "libopus"), ("ogg", "libopus"), ("mp4", "aac"), ("ipod", "aac"), ("adts", "aac"), ("mp3", "mp3")]
FORMATS += [("flac", "flac"), ("wav", "pcm_f32le"), ("wav", "pcm_mulaw")]
FILES = [encoded(tone(1), *each) for each in FORMATS]


def assert_is_a_second_of_the_tone(sound):
    assert len(sound) / HEARD_RATE == pytest.approx(1, abs=0.1)
    assert np.abs(np.fft.rfft(sound, HEARD_RATE)).argmax() == 440


@pytest.mark.parametrize("file", FILES, ids=map("-".join, FORMATS))
def test_what_browsers_and_phones_record_is_read(file):
    assert_is_a_second_of_the_tone(decoded(file))


@settings(max_examples=20)
@given(st.sampled_from([8_000, 11_025, 22_051, 44_100, 192_000]), st.integers(1, 4), st.integers(1, 12))
def test_a_wav_is_read_at_any_rate_width_and_number_of_channels(rate, width, channels):
    assert_is_a_second_of_the_tone(decoded(as_wav(tone(1, rate), rate, width, channels)))


@given(st.sampled_from(FILES), st.dictionaries(st.integers(0, 700), st.integers(0, 255), max_size=6), st.integers(1, 4))
def test_a_damaged_file_is_read_or_refused_with_a_reason(file, changes, fraction):
    damaged = bytes(changes.get(place, byte) for place, byte in enumerate(file[: len(file) // fraction]))
    with suppress(InputError):
        assert (np.abs(decoded(damaged)) <= 1).all()


@pytest.mark.parametrize("file", [b"", b"Hello", b"\x89PNG\r\n\x1a\n" + bytes(99), as_wav(tone(1), rate=2)])
def test_what_is_no_recording_is_refused_with_the_formats_that_are_read(file):
    with pytest.raises(InputError, match="WAV, FLAC, MP3"):
        decoded(file)


def test_a_playlist_opens_no_file_and_no_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.mp3").write_bytes(encoded(tone(1), "mp3", "mp3"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        for target in ("a.mp3", tmp_path / "a.mp3", f"http://127.0.0.1:{listener.getsockname()[1]}/a.mp3"):
            for playlist in (
                f"ffconcat version 1.0\nfile '{target}'\n",
                f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n",
            ):
                with pytest.raises(InputError, match="not a playlist"):
                    decoded(playlist.encode())
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_small_file_of_long_sound_is_refused():
    at_the_limit, over = (encoded(np.zeros((MAX_SOUND_SECONDS + more) * HEARD_RATE), "flac", "flac") for more in (0, 2))
    assert len(decoded(at_the_limit)) == MAX_SOUND_SECONDS * HEARD_RATE
    with pytest.raises(InputError, match="limit of 2 minutes"):
        decoded(over)


@given(st.integers(19, 28), st.integers(31, 120))
def test_long_sound_is_cut_in_a_pause_and_none_is_lost(pause_at, seconds):
    sound = np.resize(tone(1), seconds * HEARD_RATE)
    sound[pause_at * HEARD_RATE : (pause_at + 1) * HEARD_RATE] = 0
    lengths = [len(each) / HEARD_RATE for each in stretches_of(sound)]
    assert pause_at < lengths[0] < pause_at + 1
    assert max(lengths) <= 30
    assert sum(lengths) == pytest.approx(seconds, abs=0.1)
