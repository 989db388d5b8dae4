"""`lessons` and its subcommands."""
