"""Starting, watching and stopping the processes behind `serve` and `worker`."""
