import numpy as np
import pytest
import soundfile

from tanav_core import speech
from tanav_core.errors import InputError


@pytest.mark.parametrize(("name", "rate"), [("a.wav", 44100), ("a.flac", 8000), ("a.mp3", 48000)])
def test_a_recording_keeps_its_pitch_and_length(tmp_path, name, rate):
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    soundfile.write(tmp_path / name, np.column_stack([tone, tone]), rate)
    sound = speech.read_sound(tmp_path / name)
    assert len(sound) == speech.RATE
    assert np.abs(np.fft.rfft(sound)).argmax() == 440


def test_what_holds_no_instruction_is_refused(tmp_path):
    soundfile.write(tmp_path / "long.wav", np.zeros(31 * 8000), 8000)
    (tmp_path / "text.wav").write_text("go to the kitchen")
    for name, cause in ("long.wav", "longer than 30 s"), ("text.wav", "is not a WAV"):
        with pytest.raises(InputError, match=cause):
            speech.read_sound(tmp_path / name)
    with pytest.raises(InputError, match="silent"):
        speech.transcribe(np.zeros(100), [])
