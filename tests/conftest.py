import os

from hypothesis import HealthCheck, Phase, settings

# Each process that runs tests has one core to itself.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **common)
settings.register_profile("few", max_examples=15, derandomize=True, **common)
# Shrinking one failure may take five minutes, so `make fuzz` reports it as it was found.
settings.register_profile("fuzz", max_examples=60, phases=[Phase.generate], print_blob=True, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
