"""`python -m rabona` is the `rabona` command."""

from rabona import main

main()
