"""Speed and memory, each as a ratio within one run. `python -m benchmarks` measures everything."""
