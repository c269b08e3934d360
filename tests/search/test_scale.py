from pathlib import Path

import pytest
from distributed import LocalCluster


@pytest.fixture(scope="module", params=["joblib", "dask"])
def elsewhere(request):
    if request.param == "joblib":
        yield "--jobs 2"
        return
    # Two threads in one worker process share DEAP's module and the global random generator.
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        yield f"--scheduler {cluster.scheduler_address}"


def test_datasets_do_not_depend_on_where_they_are_made(cli, elsewhere):
    for line in (
        "dataset --features moments --problem dtlz2,wfg4 --objectives 3 --size 20 --generations 5 --seed 1",
        "dataset --shape linear,concave --objectives 5 --draws 2 --cells 8 --seed 1",
    ):
        cli(f"{line} -o here.npz")
        cli(f"{line} -o there.npz {elsewhere}")
        assert Path("here.npz").read_bytes() == Path("there.npz").read_bytes()


def test_searches_and_pairs_do_not_depend_on_where_they_run(cli, table, elsewhere):
    for seed, name in enumerate("abc"):
        table(seed=seed).save(f"{name}.npz")
    settings = "--seed 1 --searches 2 --population 20 --generations 13 --no-screen"
    cli(f"train a.npz b.npz c.npz --pairs {settings} -o here")
    cli(f"train a.npz b.npz c.npz --pairs {settings} -o there {elsewhere}")
    cli(f"train a.npz c.npz {settings} -o alone.json {elsewhere}")
    here, there = ({path.name: path.read_bytes() for path in Path(d).iterdir()} for d in ("here", "there"))
    assert here == there
    assert sorted(name for name in here if name.endswith(".json")) == ["a+b.json", "a+c.json", "b+c.json"]
    assert Path("alone.json").read_bytes() == here["a+c.json"]
