"""`python -m hvcompile`."""

from hvcompile.cli import main

if __name__ == "__main__":
    main(prog_name="hvcompile")
