"""From a trained model to a policy file that the Rust agent plays."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike

from rabona import _native
from rabona._arrays import Floats32, StrPath, finite
from rabona._batches import ACTION_SCALE
from rabona._networks import Layer, Normaliser, read_env, read_model

WIDEST_LAYER = 512
CHECKED_OBSERVATIONS = 1024
#: Of an action within ±1. Rounding in 32 bits stays far below it.
TOLERANCE = 1e-3


def export(
    model: Any,
    env: Any,
    folder: StrPath,
    *,
    normaliser: tuple[ArrayLike, ArrayLike] | None = None,
    overwrite: bool = False,
) -> Path:
    """Writes a model as `folder/typeT/SKILL.safetensors`, for `--motions folder`.

    It first checks that the agent's network gives the model's deterministic actions.

    Args:
        model: A Stable-Baselines3 model (PPO, A2C, SAC, TD3, DDPG) with an `MlpPolicy`, or a
            `torch.nn.Module` that is a chain of Linear layers and activations.
        env: The environment that it was trained on, with its wrappers. It tells the skill and the
            robot type, and holds the `VecNormalize` or `NormalizeObservation`, if there is one.
        folder: A folder of motions.
        normaliser: The observations' mean and standard deviation, if no wrapper holds them.
        overwrite: Whether to replace a file that is there.

    Raises:
        ValueError: With the name of the layer or wrapper that the agent cannot play.
    """
    learner, wrapped = read_env(env)
    width = learner.shape[0]
    if normaliser is not None:
        if wrapped is not None:
            raise ValueError("the environment has a normaliser already")
        mean, std = (finite("the normaliser", part, (width,)) for part in normaliser)
        if (std <= 0).any():
            raise ValueError("the normaliser's standard deviations must be above zero")
        wrapped = Normaliser(mean.astype(np.float32), std.astype(np.float32))
    training_normaliser = getattr(model, "get_vec_normalize_env", lambda: None)()
    if wrapped is None and getattr(training_normaliser, "norm_obs", False):
        raise ValueError("the model was trained under VecNormalize; pass that as `env`")
    inputs = wrapped or Normaliser.identity(width)
    layers, act = read_model(model)
    _check_shapes(layers, learner.shape)
    policy = _native.Policy.parse(_to_bytes(layers, inputs, learner, type(model).__name__))

    # Some of these lie beyond a normaliser's limit, so that it is checked too.
    noise = np.random.default_rng(0).standard_t(3, (CHECKED_OBSERVATIONS, width))
    observations = (inputs.mean + inputs.std * noise).astype(np.float32)
    expected = np.clip(act(inputs(observations)), -1, 1)
    difference = np.abs(_actions(policy, observations) - expected).max()
    if not difference <= TOLERANCE:
        raise ValueError(
            f"cannot export {type(model).__name__}: its layers in a row give actions that differ "
            f"from its own by {difference:.2g}, so its `forward` does more than to call them"
        )
    path = learner.path(folder)
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists already; pass overwrite=True to replace it")
    learner.export(policy, folder)
    return path


def load_policy(path: StrPath) -> Callable[[ArrayLike], Floats32]:
    """A policy file as a function from an environment's observations to its actions.

    It runs the agent's own network, on one observation or on a batch.
    """
    policy = _native.Policy.read(path)

    def act(observations: ArrayLike) -> Floats32:
        shape = (*np.shape(observations)[:-1], policy.inputs)
        return _actions(policy, finite("the observations", observations, shape).astype(np.float32))

    return act


def _actions(policy: _native.Policy, observations: Floats32) -> Floats32:
    actions = policy.act(observations.ravel()).reshape(*observations.shape[:-1], -1)
    return actions / np.float32(ACTION_SCALE)


def _check_shapes(layers: list[Layer], needed: tuple[int, int]) -> None:
    shape = (layers[0].weight.shape[0], layers[-1].weight.shape[1])
    if shape != needed:
        raise ValueError(
            f"the model maps {shape[0]} numbers to {shape[1]}, "
            f"and the environment needs {needed[0]} to {needed[1]}"
        )
    widest = max(len(layer.bias) for layer in layers)
    if widest > WIDEST_LAYER:
        raise ValueError(f"cannot export a layer of {widest}: the limit is {WIDEST_LAYER}")


def _to_bytes(
    layers: list[Layer], inputs: Normaliser, learner: _native.Learner, kind: str
) -> bytes:
    """A policy's file, which docs/formats.md describes."""
    tensors = {
        "normaliser.mean": inputs.mean,
        "normaliser.scale": 1 / inputs.std,
        "log_noise": np.zeros(learner.shape[1]),
    }
    for index, layer in enumerate(layers):
        tensors[f"actor.{index}.weight"] = layer.weight
        tensors[f"actor.{index}.bias"] = layer.bias
    metadata = learner.notes() | {
        "activations": " ".join(layer.activation for layer in layers),
        "input_limit": str(inputs.limit),
        "action_scale": str(ACTION_SCALE),
        "made_by": f"rabona.export of a {kind}\n",
    }
    arrays = {name: np.ascontiguousarray(each, np.float32) for name, each in tensors.items()}
    return safetensors.numpy.save(arrays, metadata)
