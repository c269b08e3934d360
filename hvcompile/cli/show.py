"""`hvcompile show`: a model's formula, as text or LaTeX."""

import click

from hvcompile.model import load_model
from hvcompile.model.latex import latex
from hvcompile.model.text import explain


@click.command("show")
@click.argument("model")
@click.option("--latex", "as_latex", is_flag=True, help="Print only the formula, as an amsmath environment.")
@click.option(
    "--digits", type=click.IntRange(1, 17), metavar="N", help="Round numbers to N significant digits."
)
def command(model: str, as_latex: bool, digits: int | None) -> None:
    """Print a model's formula, its features and where it came from.

    MODEL is a model file, or one of default, paper_k3, paper_k4 and paper_k5.
    """
    loaded = load_model(model).reduced()
    if digits is not None:
        loaded = loaded.rounded(digits)
    if as_latex:
        click.echo(latex(loaded))
        return
    click.echo(f"{loaded.name}: a {loaded.features} model, objectives: {loaded.objectives or 'any'}\n")
    click.echo("\n".join(explain(loaded)))
