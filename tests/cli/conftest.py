import pytest
from click.testing import CliRunner

from hvcompile.cli import main
from hvcompile.cli.reading import read_files


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file, byte for byte, into a scratch directory that is also the current one."""
    monkeypatch.chdir(tmp_path)

    def write(content, name="points.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def read(write):
    def read(content, name="points.csv", **options):
        (file,) = read_files([write(content, name)], **options)
        return file

    return read


@pytest.fixture
def run():
    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
