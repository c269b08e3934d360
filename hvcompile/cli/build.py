"""`hvcompile build`: a model to standalone C and NumPy."""

from contextlib import ExitStack
from pathlib import Path

import click

from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.output import note
from hvcompile.files import open_atomic


@click.command("build")
@click.argument("model")
@click.option(
    "-o",
    "--output",
    "directory",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the files go; it is made if need be. The default is here, or where MODEL's files are.",
)
@click.option(
    "--name", metavar="NAME", help="The files' name and the C prefix, in place of the model's name."
)
@click.option("--objectives", type=int, metavar="K", help="Take only K objectives, which makes the C faster.")
@click.option(
    "--target",
    "targets",
    type=click.Choice(["c", "numpy"], case_sensitive=False),
    multiple=True,
    help="Write only this target. The default is both.",
)
@click.option("--only", metavar="CALLS", help="Keep only these calls, such as hypervolume,select.")
@click.option(
    "--self-test", is_flag=True, help="Also write NAME_test.c, which checks the C against known answers."
)
@click.option(
    "--check", is_flag=True, help="Write nothing. Exit 1, and say why, if a file is missing or stale."
)
@click.option(
    "--force", is_flag=True, help="Replace files that were edited, or that hvcompile did not generate."
)
def command(
    model: str,
    directory: Path | None,
    name: str | None,
    objectives: int | None,
    targets: tuple[str, ...],
    only: str | None,
    self_test: bool,
    check: bool,
    force: bool,
) -> None:
    """Compile a model to NAME.h, NAME.c and NAME.py.

    MODEL is a model file, or one of default, paper_k3, paper_k4 and paper_k5. It may also be a generated file
    or their directory, to be built again from the model and flags that each file records.
    """
    from hvcompile.vendoring import compare, is_generated_files, plan_files

    calls = None if only is None else only.replace(",", " ").split()
    files = plan_files(model, directory, targets, self_test, name=name, objectives=objectives, only=calls)
    stale = {path: found for path, text in files.items() if (found := compare(path, text))}
    if check:
        for path, found in stale.items():
            note(f"{path} {found.reason}\n{found.diff}".rstrip())
        click.get_current_context().exit(1 if stale else 0)
    for path, found in stale.items():
        if found.precious and not force:
            raise ValueError(
                f"{path} {found.reason}; choose another --name or -o, or give --force to replace it"
            )
    check_outputs([] if is_generated_files(model) else [model_file(model)], files=stale)
    # No file is replaced until all are written, so a full disk cannot part a header from its source.
    with ExitStack() as drafts:
        for path in stale:
            path.parent.mkdir(parents=True, exist_ok=True)
            stream = drafts.enter_context(open_atomic(path))
            stream.write(files[path].encode())
            stream.flush()
    for path in files:
        note(f"wrote {path}" if path in stale else f"{path} is up to date")
