"""The `entity-search` command: a module for each subcommand."""
