"""The deals and proofs that Redis keeps for the public routes."""
