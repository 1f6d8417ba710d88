"""One module for each subcommand. Only these print."""
