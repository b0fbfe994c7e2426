"""`python -m wellkept` is the `wellkept` command."""

from wellkept.cli import main

main()
