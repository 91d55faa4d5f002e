"""IR-to-IR passes, one a file, in folders by stage."""
