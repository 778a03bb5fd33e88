"""Every Redis key and stored format. docs/storage.md describes them; none may change without a migration."""
