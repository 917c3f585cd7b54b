from dataclasses import replace

import pytest
import torch

from tanav_core.errors import InputError
from tanav_core.model_folder import Manifest, read_manifest, read_weights
from tanav_core.scoring.checkpoints import CHECKPOINT, Checkpoint
from tanav_core.scoring.registry import TrainingJob


@pytest.fixture
def job(tmp_path):
    (tmp_path / "drive.mcap").write_bytes(b"a drive")
    return TrainingJob([tmp_path / "drive.mcap"], tmp_path / "model", seed=1, steps=6)


def learner():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3), torch.nn.BatchNorm2d(4))
    network.to(memory_format=torch.channels_last)
    return network, torch.optim.AdamW(network.parameters(), 0.1, fused=True)


def learn(network, optimiser, steps):
    for step in steps:
        torch.manual_seed(step)
        optimiser.zero_grad()
        network(torch.randn(2, 3, 5, 5)).sin().sum().backward()
        optimiser.step()


def test_a_resumed_run_equals_an_unbroken_one(job):
    unbroken, broken, resumed = learner(), learner(), learner()
    learn(*unbroken, range(6))
    learn(*broken, range(3))
    Checkpoint.of_bags(job, "ta").save(3, *broken)
    learn(*resumed, range(Checkpoint.of_bags(job, "ta").restore(*resumed), 6))
    torch.testing.assert_close(resumed[0].state_dict(), unbroken[0].state_dict(), rtol=0, atol=0)


def test_nothing_is_created_before_the_first_save(job):
    assert Checkpoint.of_bags(job, "ta").restore(*learner()) == 0
    assert not job.out.exists()


def test_finishing_leaves_the_model_alone_even_after_a_kill_during_a_save(job, hsr):
    job.out.mkdir()
    (job.out / ".0123.partial").touch()
    checkpoint = Checkpoint.of_bags(job, "ta")
    checkpoint.save(1, *learner())
    checkpoint.finish(Manifest(scorer="ta", camera=hsr.camera), {"weights": b"1"})
    assert {file.name for file in job.out.iterdir()} == {"manifest.json", "weights"}
    assert read_weights(job.out, read_manifest(job.out), "weights") == b"1"


def test_a_finished_model_is_never_overwritten(job, hsr):
    manifest, rival = Manifest(scorer="ta", camera=hsr.camera), Checkpoint.of_bags(job, "ta")
    Checkpoint.of_bags(job, "ta").finish(manifest, {"weights": b"1"})
    with pytest.raises(InputError, match="already holds a model"):
        Checkpoint.of_bags(job, "ta")
    with pytest.raises(InputError, match="already holds a model"):
        rival.finish(manifest, {"weights": b"2"})


def test_a_file_or_a_folder_of_other_files_is_refused(job, tmp_path):
    for out in (tmp_path, job.bags[0]):
        with pytest.raises(InputError, match="already exists"):
            Checkpoint.of_bags(replace(job, out=out), "ta")


def test_only_the_same_job_resumes(job):
    Checkpoint.of_bags(job, "ta").save(1, *learner())
    for other, scorer, word in [
        (job, "ta-direct", "scorer"),
        (replace(job, seed=2), "ta", "seed"),
        (replace(job, steps=None), "ta", "steps"),
    ]:
        with pytest.raises(InputError, match=f"another .*{word}"):
            Checkpoint.of_bags(other, scorer)
    moved = replace(job, bags=[job.bags[0].rename(job.bags[0].with_stem("moved"))])
    assert Checkpoint.of_bags(moved, "ta").restore(*learner()) == 1
    moved.bags[0].write_bytes(b"b drive")
    with pytest.raises(InputError, match="another set of bags"):
        Checkpoint.of_bags(moved, "ta")


def test_a_damaged_checkpoint_is_refused(job):
    Checkpoint.of_bags(job, "ta").save(1, *learner())
    with pytest.raises(InputError, match="another version"):
        Checkpoint.of_bags(job, "ta").restore(torch.nn.Linear(1, 1), learner()[1])
    (job.out / CHECKPOINT).write_bytes((job.out / CHECKPOINT).read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        Checkpoint.of_bags(job, "ta")
