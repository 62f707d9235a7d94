"""One module for each subcommand of `judge`. They parse arguments and print."""
