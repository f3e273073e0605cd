"""What the workflow needs in order to run a study: settings, sizes, logs, and what results are made from."""
