"""What any workflow engine needs in order to run a study: checked settings, digests, sizes, logs."""
