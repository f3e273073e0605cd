"""Where the sources are unpacked."""

FETCHED_SOURCE = "sources/fetched/{source}"
GENERATED_SOURCE = "sources/generated/{source}"
