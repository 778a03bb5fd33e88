"""What `verify` reads, and the two places where it can prove it: here, or on a service."""
