import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import hvcompile as hv

SMALL = {"population": 30, "generations": 23, "searches": 2}
TRAIN = "train a.npz --seed 3 --population 30 --quiet"


def generation(path):
    return json.loads(path.read_text())["searches"][0]["generation"] if path.exists() else -1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_search_resumes_to_the_same_file(cli, table, stop):
    table().save("a.npz")
    line = f"{TRAIN} --generations 100000 -o m.json"
    with subprocess.Popen(
        [sys.executable, "-m", "hvcompile", *line.split()],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while generation(Path("m.checkpoint")) < 10 and process.poll() is None:
                time.sleep(0.02)
        finally:
            process.send_signal(stop)
        assert ("--resume" in process.communicate()[1]) == (stop == signal.SIGINT)
    assert not Path("m.json").exists()
    line = f"{TRAIN} --generations {generation(Path('m.checkpoint')) + 7}"
    assert "unfinished" in cli(f"{line} -o m.json", 2).stderr
    cli(f"{line} -o m.json --resume")
    cli(f"{line} -o whole.json")
    assert Path("m.json").read_bytes() == Path("whole.json").read_bytes()


def test_a_checkpoint_resumes_only_its_own_run(table, tmp_path):
    options = {**SMALL, "checkpoint": tmp_path / "c", "resume": True}
    model = hv.train(table(), **options)
    seed = model.provenance["seed"]
    saved = options["checkpoint"].read_bytes()
    assert hv.train(table(), **options) == model
    for data, change, message in [
        (table(seed=1), {}, "other data"),
        (table(), {"seed": seed + 1}, f"has seed {seed}"),
        (table(), {"genes": 4}, "has genes 10, not 4"),
        (table(), {"generations": 5}, "already at generation 23"),
    ]:
        with pytest.raises(ValueError, match=message):
            hv.train(data, **(options | change))
    assert options["checkpoint"].read_bytes() == saved


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-50], "damaged"),
        (lambda text: "my notes", "not a training checkpoint"),
        (lambda text: text.replace('"population": [["', '"population": [["add '), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "upgrade"),
    ],
)
@pytest.mark.parametrize("resume", [False, True])
def test_a_file_that_is_no_checkpoint_is_refused_and_kept(table, tmp_path, damage, message, resume):
    path = tmp_path / "c"
    hv.train(table(), 1, checkpoint=path, population=10, generations=1)
    path.write_text(text := damage(path.read_text()))
    with pytest.raises(ValueError, match=message):
        hv.train(table(), 1, checkpoint=path, population=10, generations=1, resume=resume)
    assert path.read_text() == text
