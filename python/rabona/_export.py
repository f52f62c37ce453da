"""From a trained model to a policy file that the Rust agent plays."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike

from rabona import _native
from rabona._arrays import Floats32, StrPath, finite, to_json
from rabona._batches import ACTION_SCALE, OBSERVATIONS, RESIDUAL_ACTIONS, Robot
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
    robot, wrapped = read_env(env)
    if normaliser is not None:
        if wrapped is not None:
            raise ValueError("the environment has a normaliser already")
        mean, std = (finite("the normaliser", part, (OBSERVATIONS,)) for part in normaliser)
        if (std <= 0).any():
            raise ValueError("the normaliser's standard deviations must be above zero")
        wrapped = Normaliser(mean.astype(np.float32), std.astype(np.float32))
    training_normaliser = getattr(model, "get_vec_normalize_env", lambda: None)()
    if wrapped is None and getattr(training_normaliser, "norm_obs", False):
        raise ValueError("the model was trained under VecNormalize; pass that as `env`")
    inputs = wrapped or Normaliser.identity()
    layers, act = read_model(model)
    _check_shapes(layers, robot)
    policy = _native.Policy.parse(_to_bytes(layers, inputs, robot, type(model).__name__))

    # Some of these lie beyond a normaliser's limit, so that it is checked too.
    noise = np.random.default_rng(0).standard_t(3, (CHECKED_OBSERVATIONS, OBSERVATIONS))
    observations = (inputs.mean + inputs.std * noise).astype(np.float32)
    expected = np.clip(act(inputs(observations)), -1, 1)
    difference = np.abs(_actions(policy, observations) - expected).max()
    if not difference <= TOLERANCE:
        raise ValueError(
            f"cannot export {type(model).__name__}: its layers in a row give actions that differ "
            f"from its own by {difference:.2g}, so its `forward` does more than to call them"
        )
    path = Path(folder, f"type{robot.robot_type}", f"{robot.skill}.safetensors")
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists already; pass overwrite=True to replace it")
    return policy.write(to_json(asdict(robot)), folder)


def load_policy(path: StrPath) -> Callable[[ArrayLike], Floats32]:
    """A policy file as a function from an environment's observations to its actions.

    It runs the agent's own network, on one observation or on a batch.
    """
    policy = _native.Policy.read(path)

    def act(observations: ArrayLike) -> Floats32:
        shape = (*np.shape(observations)[:-1], OBSERVATIONS)
        return _actions(policy, finite("the observations", observations, shape).astype(np.float32))

    return act


def _actions(policy: _native.Policy, observations: Floats32) -> Floats32:
    actions = policy.act(observations.ravel()).reshape(*observations.shape[:-1], -1)
    width = len(_native.POLICY_JOINTS) if policy.drives_joints else RESIDUAL_ACTIONS
    return actions[..., :width] / np.float32(ACTION_SCALE)


def _check_shapes(layers: list[Layer], robot: Robot) -> None:
    shape = (layers[0].weight.shape[0], layers[-1].weight.shape[1])
    if shape != (OBSERVATIONS, robot.actions):
        raise ValueError(
            f"the model maps {shape[0]} numbers to {shape[1]}, "
            f"and the environment needs {OBSERVATIONS} to {robot.actions}"
        )
    widest = max(len(layer.bias) for layer in layers)
    if widest > WIDEST_LAYER:
        raise ValueError(f"cannot export a layer of {widest}: the limit is {WIDEST_LAYER}")


def _to_bytes(layers: list[Layer], inputs: Normaliser, robot: Robot, kind: str) -> bytes:
    """Version 3 of the policy format, which docs/formats.md describes."""
    tensors = {
        "normaliser.mean": inputs.mean,
        "normaliser.scale": 1 / inputs.std,
        "log_noise": np.zeros(robot.actions),
    }
    for index, layer in enumerate(layers):
        tensors[f"actor.{index}.weight"] = layer.weight
        tensors[f"actor.{index}.bias"] = layer.bias
    metadata = {
        "version": "3",
        "joints": " ".join(_native.POLICY_JOINTS),
        "robot_type": str(robot.robot_type),
        "observation": _native.OBSERVATION_LAYOUT,
        "action": "joints" if robot.drives_joints else "residual",
        "activations": " ".join(layer.activation for layer in layers),
        "input_limit": str(inputs.limit),
        "action_scale": str(ACTION_SCALE),
        "made_by": f"rabona.export of a {kind}\n",
    }
    arrays = {name: np.ascontiguousarray(each, np.float32) for name, each in tensors.items()}
    return safetensors.numpy.save(arrays, metadata)
