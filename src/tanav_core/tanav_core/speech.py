"""Spoken instructions, through Whisper. It needs the extra `speech`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import resample_poly

from tanav_core.errors import InputError
from tanav_core.geometry import Floats

MODEL = "openai/whisper-base"
RATE = 16_000
LONGEST = 30.0
"""Seconds: as much as Whisper hears at once."""
_SILENCE = 1e-3


def read_sound(path: Path) -> Floats:
    """A WAV, FLAC, Ogg or MP3 file as one channel at `RATE`."""
    soundfile = _extra("soundfile")
    try:
        with soundfile.SoundFile(path) as file:
            if file.frames > LONGEST * file.samplerate:
                raise InputError(f"{path} is longer than {LONGEST:g} s.")
            samples, rate = file.read(always_2d=True).mean(axis=1), file.samplerate
    except soundfile.SoundFileError as error:
        raise InputError(f"{path} is not a WAV, FLAC, Ogg or MP3 file that can be read.") from error
    common = math.gcd(RATE, rate)
    return np.asarray(resample_poly(samples, RATE // common, rate // common))


def record_sound(seconds: float) -> Floats:
    """From the default microphone."""
    sounddevice = _extra("sounddevice")
    try:
        return np.ravel(sounddevice.rec(round(seconds * RATE), RATE, channels=1, blocking=True))
    except sounddevice.PortAudioError as error:
        raise InputError(f"Cannot record from the microphone: {error}.") from error


def transcribe(sound: Floats, names: Sequence[str]) -> str:
    """The English words in `sound`. `names` are shown to Whisper first, so that it spells them."""
    if np.abs(sound).max(initial=0.0) < _SILENCE:
        raise InputError("The recording is silent.")
    transformers: Any = import_module("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        processor = transformers.WhisperProcessor.from_pretrained(MODEL)
        model = transformers.WhisperForConditionalGeneration.from_pretrained(MODEL)
    except OSError as error:
        raise InputError(f"Cannot download {MODEL} (290 MB); check the network.") from error
    features = processor(sound, sampling_rate=RATE, return_tensors="pt").input_features
    prompt = processor.get_prompt_ids(
        f"Go to the next place. Places: {', '.join(names)}."[:400], return_tensors="pt"
    )
    tokens = model.generate(features, prompt_ids=prompt, language="en", max_new_tokens=100)
    return str(processor.batch_decode(tokens, skip_special_tokens=True)[0]).strip()


def _extra(name: str) -> Any:
    try:
        return import_module(name)
    except (ImportError, OSError) as error:
        raise InputError(
            "Speech needs tanav's extra `speech` (pip install '.[speech]' in a clone), "
            f"and a microphone needs PortAudio (apt install libportaudio2): {error}."
        ) from error
