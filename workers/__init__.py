"""RQ jobs, the planner that keeps deals proved ahead, and the worker that runs both."""
