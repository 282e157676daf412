"""The service's speed and memory. Run it alone: `python -m benchmarks.service [MEASURE...]`."""
