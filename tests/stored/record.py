"""Saves one of everything that hvcompile stores, with what each held: `python record.py DIRECTORY`.

Run it once with each release that changes a format. test_stored.py opens the files with today's code.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np

import hvcompile as hv
from hvcompile.optimize import Variation, get_problem
from hvcompile.search import train_front
from hvcompile.search.fronts import Draw
from hvcompile.search.labelling import make_dataset

POINTS = np.array([[1, 5, 3], [2, 2, 6], [4, 1, 4], [3, 3, 2], [5, 4, 1], [6, 6, 6], [2.5, 4, 2.5]])
REF = [7, 8, 9]
TRAINING = {"population": 6, "generations": 2, "searches": 2}
RUN = {"size": 6, "seed": 1, "archive": True}


def fields(*names):
    return lambda item: [getattr(item, name) for name in names]


def of_model(model):
    rows = np.linspace(0.1, 0.9, 2 * len(model.feature_names)).reshape(2, -1)
    return model.to_dict(), model.predict(rows)


def of_kernel(kernel):
    return (
        kernel.model.to_dict(),
        kernel.backend,
        kernel.hypervolume(POINTS, REF if kernel.objectives is None else None).value,
    )


def of_front(front):
    return front.ids, front.points, front.add([0.5, 6, 6]), front.contributions().value


def of_selector(selector):
    return selector.members(), selector.ref, selector.pushes, selector.exact, selector.push([7, 7, 7])


def of_result(result):
    solutions = fields("x", "f", "violation")
    rest = fields("ranks", "history", "evaluations", "failures", "seed", "maximize", "ref", "exact", "f")
    return solutions(result.population), solutions(result.archive), rest(result)


def of_dataset(dataset):
    about = fields("kind", "names", "features", "sources", "objectives", "dropped", "recipe", "label")
    return about(dataset), dict(dataset.columns), dataset.digest()


# What to record of a pickle, by the first word of its name.
DESCRIBE = {
    "model": of_model,
    "models": lambda front: (front.choice, [model.to_dict() for model in front.models]),
    "kernel": of_kernel,
    "front": of_front,
    "selector": of_selector,
    "estimate": fields("value", "lower", "upper", "exact"),
    "choice": fields("index", "proven", "ref"),
    "selection": fields("survivors", "proven", "ref"),
    "members": fields("ids", "points", "violations", "ranks"),
    "result": of_result,
    "problem": lambda problem: (problem.name, problem.nadir, problem(problem.upper / 3)),
    "variation": fields("crossover", "crossover_eta", "mutation", "mutation_eta"),
    "dataset": of_dataset,
    "pymoo": fields("options"),
    "optuna": fields("population_size", "options"),
    "pygmo": lambda item: (item.options, item.get_name()),
}


def plain(value):
    """Lists, dicts and scalars only."""
    return json.loads(json.dumps(value, default=lambda array: array.tolist()))


def describe(name, item):
    return plain(DESCRIBE[name.split("_")[0]](item))


def evolved(algorithm):
    import pygmo

    return algorithm.evolve(pygmo.population(pygmo.dtlz(2, dim=4, fdim=3), size=6, seed=1))


def run(problem, evaluations, **options):
    return hv.sms_emoa(problem, problem.lower, problem.upper, evaluations=evaluations, **RUN | options)


def make_things(folder):
    """Writes the files that are not pickles, and returns what is to be pickled."""
    from hvcompile.adapters import optuna, pygmo, pymoo

    things = {}
    for kind, source in (("cover", Draw("linear", 5, 40)), ("moments", Draw("concave", 3, 9))):
        data = make_dataset([source] * (4 if kind == "cover" else 12), kind, 1, cells=2)
        data.save(folder / f"{kind}.npz")
        models = train_front(data, 1, checkpoint=folder / f"{kind}.checkpoint", **TRAINING)
        models.pick().save(folder / f"{kind}.json")
        things |= {f"dataset_{kind}": data, f"model_{kind}": models.pick()}
    things["models"] = models._replace(models=models.models[:2], choice=1)
    hv.load_model("default").save(folder / "default.json")

    for backend in ("c", "numpy"):
        kernel = things[f"kernel_{backend}"] = hv.load(backend=backend)
        front = things[f"front_{backend}"] = kernel.Front(POINTS, REF)
        front.remove(1)
        selector = things[f"selector_{backend}"] = kernel.Selector(4, 3)
        selector.push_many(POINTS, [0, 0, 0, 0, 0, 0.5, 0])
        np.savez_compressed(folder / f"selector_{backend}.npz", **selector.state())
    things["kernel_paper"] = hv.load("paper_k3", "numpy")
    things["selector_paper"] = things["kernel_paper"].Selector(4, 3, maximize=[True, False, False])
    things["selector_paper"].push_many(POINTS[:5])

    for k in (3, 9):  # from 9 objectives a run remembers how to place its reference
        things[f"result_{k}"] = run(get_problem("dtlz1", k), 18, checkpoint=folder / f"run_{k}.npz")
    algorithm = pygmo.SMSEMOA(gen=1, seed=1, variation=Variation(crossover=0.5), budget=1e6)
    evolved(algorithm)
    return things | {
        "estimate": hv.contributions(POINTS, REF),
        "choice": hv.least_contributor(POINTS, REF, details=True),
        "selection": hv.select(POINTS, 3, details=True),
        "members": selector.members(),
        "problem": get_problem("wfg4", 3),
        "variation": Variation(mutation=0.25),
        "pymoo": pymoo.HypervolumeSurvival(budget=1e6),
        "optuna": optuna.HypervolumeElite(5, tolerance=0.01),
        "pygmo_algorithm": algorithm,
        "pygmo_emigration": pygmo.HypervolumeEmigration(2, threads=2),
        "pygmo_immigration": pygmo.HypervolumeImmigration(ref=REF),
    }


def main(folder):
    folder.mkdir(exist_ok=True)
    lines = []
    for name, item in make_things(folder).items():
        (folder / f"{name}.pickle").write_bytes(content := pickle.dumps(item))
        lines.append(f"{json.dumps(name)}: {json.dumps(describe(name, pickle.loads(content)))}")
    (folder / "contents.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
