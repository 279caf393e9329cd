"""Loads Keras, and the compiled loop that goes with its backend."""

import importlib
from typing import Any

from models.errors import InputError
from models.training import environment

environment.prepare()
NAME = environment.backend_name()
if NAME not in ("tensorflow", "jax"):
    raise InputError(f"KERAS_BACKEND is {NAME!r}, which is not supported. Set it to tensorflow or jax.")
try:
    with environment.native_logs_hidden():
        compiler: Any = importlib.import_module(f"models.training.on_{NAME}")
except ModuleNotFoundError as error:
    raise InputError(f"The {NAME} backend is not installed. See docs/gpu.md.") from error

keras: Any = importlib.import_module("keras")
# The user's keras.json is for their own work. The same experiment must give the same numbers everywhere.
keras.config.set_image_data_format("channels_last")
keras.config.set_floatx("float32")
keras.config.set_dtype_policy("float32")
keras.config.set_epsilon(1e-7)
ops = keras.ops
ON_GPU = bool(compiler.gpu_name())
