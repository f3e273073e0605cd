"""From audio to one vector a frame. Labels play no part here."""
