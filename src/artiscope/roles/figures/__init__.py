"""The figures of the roles."""
