"""Compiling the solvers' kernels with Numba, and keeping the result between runs."""
