import pytest

from guardian.limits import MAX_SOUND_BYTES
from tests.support.sounds import as_wav, tone


@pytest.mark.parametrize(
    ("size", "cause"), [(None, "cannot be read"), (9, "WAV, FLAC"), (MAX_SOUND_BYTES + 1, "48 MiB")]
)
def test_an_unfit_file_is_refused_before_any_download(guardian, tmp_path, size, cause):
    if size:
        (tmp_path / "note").write_bytes(bytes(size))
    assert cause in guardian.failure("chat", "--audio", tmp_path / "note")


def test_the_size_is_said_before_the_download_and_a_failed_one_is_explained(guardian, tmp_path):
    (tmp_path / "note.wav").write_bytes(as_wav(tone(1)))
    done = guardian.run("chat", "--audio", tmp_path / "note.wav")
    size, fault = done.stderr.splitlines()
    assert (done.returncode, "295 MB" in size, "could not be downloaded" in fault) == (1, True, True)
