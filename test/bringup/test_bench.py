import json
import subprocess
import sys

import pytest
import safetensors.torch

from tanav_core.model_folder import Manifest, save_model
from tanav_core.scoring.direct.network import WEIGHTS, DirectNetwork

SHORT_BENCH = """
import os, sys
from tanav_bringup.cli import bench
from tanav_bringup.__main__ import main
assert "numpy" not in sys.modules, "it is too late to limit the threads"

def shorten(keep_to_one_core=bench._keep_to_one_core):
    keep_to_one_core()
    import torch
    from tanav_sim.benchmarks import decision
    assert torch.get_num_threads() == len(os.sched_getaffinity(0)) == 1
    decision.EPISODES, decision.DECISIONS, decision.WARM_UP = 1, 3, 1

bench._keep_to_one_core = shorten
main()
"""


def test_the_ratios_are_the_peers_times_over_ours_on_one_core(tmp_path, hsr):
    weights = safetensors.torch.save(DirectNetwork().state_dict())
    save_model(tmp_path, Manifest(scorer="ta-direct", camera=hsr.camera), {WEIGHTS: weights})
    options = ["--only", "decision", "--model", tmp_path, "--json", tmp_path / "bench.json"]
    subprocess.run([sys.executable, "-c", SHORT_BENCH, "bench", *options], check=True)
    result = json.loads((tmp_path / "bench.json").read_text())
    ms = result["milliseconds"]
    assert result["decisions"] == 2
    assert ms["decision"] == pytest.approx(ms["sampling"] + ms["scoring"])
    assert result["ratios"] == pytest.approx(
        {
            "decision": ms["direct"] / ms["decision"],
            "decision_plain_batch": ms["direct_plain_batch"] / ms["decision"],
        }
    )
