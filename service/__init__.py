"""The insides of dealproof. Its interface is its routes, commands and settings."""
