import librosa
import numpy as np
import pytest
from sounds import NO_CLAP, RATE, beep, hiss, knock, listen, reports, room, spans

from reflect_ros.audio import labeller
from reflect_ros.audio.listener import Listener
from reflect_ros.audio.room_noise import BROWN, PINK, WHITE, noise
from reflect_ros.audio.teaching import read_clip
from reflect_ros.benchmarks.sound.scores import segmentation_scores
from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.model.settings import Settings
from reflect_ros.model.sound import IMPACT, UNKNOWN_SOUND


def near(start, end, label):
    return (pytest.approx(start, abs=0.05), pytest.approx(end, abs=0.15), label)


@pytest.mark.parametrize("floor", [-70, -50, -30])
@pytest.mark.parametrize("color", [WHITE, PINK, BROWN])
def test_a_knock_is_an_impact_and_a_beep_is_not(floor, color):
    gain = 10 ** ((floor + 50) / 20)
    samples = room(5, {1: knock() * gain, 3: beep(0.3) * gain}, floor, color)
    assert spans(listen(samples)) == [near(1, 1.2, IMPACT), near(3, 3.3, UNKNOWN_SOUND)]


def test_the_size_of_chunks_changes_nothing():
    samples = room(6, {1: knock(), 2.5: hiss(2.5)})
    whole = listen(samples, size=len(samples))
    assert len(whole) == 2
    for size in (37, 512, 5000):
        assert [(s.start, s.end, s.label) for s in listen(samples, size=size)] == [
            (pytest.approx(s.start), pytest.approx(s.end), s.label) for s in whole
        ]


@pytest.mark.parametrize("rate", [8000, 22050, 48000])
@pytest.mark.parametrize("gains", [(1,), (1, -1), (0, 0, 0, 1)])
def test_any_rate_and_channels(rate, gains):
    mono = librosa.resample(room(3, {1: knock()}), orig_sr=RATE, target_sr=rate)
    samples = np.outer(mono, gains).astype(np.float32)
    assert spans(listen(samples, rate=rate)) == [near(1, 1.2, IMPACT)]


@pytest.mark.parametrize("rate", [100, 2**31 - 1])
def test_a_rate_that_no_microphone_has_is_named(rate):
    report = Listener(NO_CLAP).hear(AudioChunk(0, knock()[:, None], rate))
    assert report.limits == (f"Audio at {rate} Hz cannot be listened to.",)


def test_a_long_sound_is_reported_while_it_lasts_and_hides_no_drop():
    heard = reports(room(12, {1: hiss(9), 6: knock() * 10}))
    ongoing = [report for report in heard if report.ongoing]
    assert ongoing[0].stamp == pytest.approx(3, abs=0.15)
    assert {(r.ongoing.start, r.ongoing.end - r.stamp) for r in ongoing} == {
        (ongoing[0].ongoing.start, 0)
    }
    sounds = [sound for report in heard for sound in report.sounds]
    assert spans(sounds) == [near(6, 6.2, IMPACT), near(1, 10, UNKNOWN_SOUND)]
    assert heard[-1].ongoing is None


def test_a_fan_that_stays_on_becomes_the_floor():
    heard = listen(room(40, {1: hiss(39), 36: knock() * 10}))
    assert spans(heard) == [near(1, 31, UNKNOWN_SOUND), near(36, 36.2, IMPACT)]


def test_the_floor_follows_a_room_that_slowly_gets_louder():
    samples = noise(60, -60, PINK, 0) * np.geomspace(1, 30, 60 * RATE, dtype=np.float32)
    assert listen(samples) == []


def test_the_floor_falls_when_the_stream_began_in_a_sound():
    assert spans(listen(room(6, {0: hiss(2), 4: knock() / 3}))) == [near(4, 4.15, IMPACT)]


def test_a_muted_or_corrupt_stretch_is_no_sound():
    samples = room(10, {8: knock()})
    samples[2 * RATE : 5 * RATE], samples[6 * RATE], samples[7 * RATE] = 0, np.nan, np.inf
    assert spans(listen(samples)) == [near(8, 8.2, IMPACT)]


def test_a_sound_is_found_in_digital_silence():
    samples = np.pad(knock(), RATE)
    assert spans(listen(samples)) == [near(1, 1.35, IMPACT)]


def test_times_follow_the_stamps_across_a_gap_and_a_jump_back():
    listener, samples = Listener(NO_CLAP), room(2, {1: knock()})[:, None]
    heard = [listener.hear(AudioChunk(stamp, samples, RATE)) for stamp in (100, 102.5, 200, 50)]
    starts = [sound.start for report in heard for sound in report.sounds]
    assert starts == pytest.approx([101, 103.5, 201, 51], abs=0.05)
    assert listener.hear(AudioChunk(52, samples[:0], RATE)).stamp == 52


def test_a_missing_model_is_tried_once_on_the_first_sound_and_named(monkeypatch):
    tried = []

    def missing(name, labels):
        tried.append(name)
        raise ModelUnavailableError(name)

    monkeypatch.setattr(labeller, "ClapLabeller", missing)
    heard = reports(room(5, {1: knock(), 3: knock()}), Settings())
    assert tried == ["laion/clap-htsat-unfused"]
    assert heard[0].limits == ()
    assert "laion/clap-htsat-unfused (audio.clap_model)" in heard[-1].limits[0]
    assert [sound.label for report in heard for sound in report.sounds] == [IMPACT] * 2


def test_recorded_drops_are_impacts_and_running_things_are_not(test_data):
    def labels(pattern):
        clips = [
            read_clip(file).samples[:, 0] for file in test_data.glob(f"sounds/*/{pattern}.ogg")
        ]
        return [listen(room(6, {1: clip}, floor=-65))[0].label for clip in clips]

    assert labels("drop-*") == [IMPACT] * 4
    assert labels("toggle-on-[fc]*") == [UNKNOWN_SOUND] * 2


def test_recorded_sounds_are_found_and_noise_is_not(test_data):
    scores = segmentation_scores(sorted(test_data.glob("sounds/reflect/*.ogg")))
    assert scores["segmentation_found"] >= 0.95
    assert scores["false_events"] == 0
