"""Words on screen: the catalogue, fonts and typesetting."""
