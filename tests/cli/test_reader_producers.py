"""The real output of pandas and Optuna."""

import numpy as np
import pytest

pd = pytest.importorskip("pandas")
optuna = pytest.importorskip("optuna")
optuna.logging.set_verbosity(optuna.logging.WARNING)

POINTS = np.random.default_rng(1).random((5, 3))


@pytest.mark.parametrize("columns", [None, ["a", "b", "c"]])
@pytest.mark.parametrize("style", [{}, {"sep": "\t"}, {"sep": ";", "decimal": ","}, {"quoting": 1}])
def test_pandas_with_its_index(read, columns, style):
    frame = pd.DataFrame(POINTS, columns=columns)
    for index in (range(5), [9, 2, 4, 7, 1], list("vwxyz")):
        assert np.array_equal(read(frame.set_axis(index).to_csv(**style)).points, POINTS)


@pytest.mark.parametrize("columns", [None, ["a", "b", "c"]])
def test_a_printed_frame(read, columns):
    text = pd.DataFrame(POINTS, columns=columns).to_string()
    np.testing.assert_allclose(read(text, "a.txt").points, POINTS, atol=1e-6)


def test_digits_are_names_where_the_header_has_them(read, capsys):
    text = pd.DataFrame(POINTS).to_csv()
    assert np.array_equal(read(text, columns="0,2").points, POINTS[:, [0, 2]])
    assert "by the header's names" in capsys.readouterr().err
    assert np.array_equal(read(text, columns="2-4").points, POINTS)


def study_of(names, constraints):
    study = optuna.create_study(directions=["minimize", "maximize"])
    if names:
        study.set_metric_names(names)
    states = optuna.trial.TrialState
    for values, excess in (((1, 5), -1.0), (None, 0.0), ((2, 7), 0.0), ((0, 9), 0.5)):
        old = {"constraints": (np.float64(excess), -2.0)} if constraints == "list" else {}
        study.add_trial(
            optuna.trial.create_trial(
                state=states.COMPLETE if values else states.FAIL,
                values=values,
                user_attrs={"note": "a, b\nc"},
                system_attrs=old,
                constraints={"heat": excess} if constraints == "named" else None,
            )
        )
    study.ask()
    return study


@pytest.mark.filterwarnings("ignore:.*experimental")
@pytest.mark.parametrize("names", [None, ["loss", "accuracy"]])
@pytest.mark.parametrize("constraints", [None, "list", "named"])
@pytest.mark.parametrize("index", [True, False])
def test_optuna_table_gives_the_complete_feasible_trials(read, capsys, names, constraints, index):
    text = study_of(names, constraints).trials_dataframe().to_csv(index=index)
    file = read(
        text, columns="loss,accuracy" if names else None, maximize="Accuracy" if names else "values_1"
    )
    assert file.points.tolist() == [[1, 5], [2, 7]] + ([] if constraints else [[0, 9]])
    assert file.maximize == (False, True)
    assert "left out 2 trials whose state is not COMPLETE" in capsys.readouterr().err
    if constraints:
        assert read(text, selecting=True).violation.tolist() == [0, 0, 0.5]
        assert len(read(text, violation="none").points) == 3


@pytest.mark.filterwarnings("ignore:.*experimental")
@pytest.mark.parametrize("names", [None, ["a", "b"]])
def test_optuna_table_with_two_header_rows(read, capsys, names):
    text = study_of(names, "named").trials_dataframe(multi_index=True).to_csv()
    assert read(text).points.tolist() == [[1, 5], [2, 7]]
    assert "Optuna's table has no directions" in capsys.readouterr().err


def test_variables_beside_objectives(read):
    file = read("x1,x2,f1,f2,violation\n9,9,1,2,0\n9,9,0,0,0.1\n")
    assert (file.names, file.points.tolist()) == (("f1", "f2"), [[1, 2]])
