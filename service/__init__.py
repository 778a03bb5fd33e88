"""The insides of dealproof. Its interface is its routes, commands and settings, and the names in `service.games`."""
