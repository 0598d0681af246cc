import os

from hypothesis import HealthCheck, settings

# Each process that runs tests has one core to itself.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **common)
settings.register_profile("few", max_examples=15, derandomize=True, **common)
settings.register_profile("long", max_examples=10**9, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
