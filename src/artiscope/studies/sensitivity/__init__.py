"""How far the roles depend on the settings, and on which tokens were recorded."""
