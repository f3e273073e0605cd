"""How far each phone gives way to its neighbours."""
