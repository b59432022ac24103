"""Every test runs on two CPU devices, with strict JAX, and shares one compile cache."""

import os
import tempfile

import hypothesis
import jax

# Most of the suite's time is compilation, and this saves a fifth of it. It changes no result.
os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=1")

if "JAX_COMPILATION_CACHE_DIR" not in os.environ:
    _cache = tempfile.TemporaryDirectory(prefix="jaxcheckers-tests-")
    os.environ["JAX_COMPILATION_CACHE_DIR"] = _cache.name

    def pytest_unconfigure():
        _cache.cleanup()


jax.config.update("jax_compilation_cache_dir", os.environ["JAX_COMPILATION_CACHE_DIR"])
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.2)
jax.config.update("jax_num_cpu_devices", 2)
jax.config.update("jax_numpy_dtype_promotion", "strict")
jax.config.update("jax_numpy_rank_promotion", "raise")

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
