"""From a trained model to a policy file that the Rust agent plays."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike

from rabona import _native
from rabona._arrays import ACTION_SCALE, Floats32, StrPath, finite
from rabona._games import SoccerVectorEnv, numbers
from rabona._networks import Layer, Normaliser, read_env, read_model

WIDEST_LAYER = 512
CHECKED_OBSERVATIONS = 1024
#: Of an action within ±1. Rounding in 32 bits stays far below it.
TOLERANCE = 1e-3
#: The agent clips outputs to ±1. A model for `SoccerEnv` has logits as the orders' scores, so
#: these shrink, which keeps the highest. A power of two does so without rounding.
LOGIT_SCALE = 2.0**-10
#: A team policy's last outputs are its target.
TARGET_SIZE = 2


def export(
    model: Any,
    env: Any,
    folder: StrPath,
    *,
    normaliser: tuple[ArrayLike, ArrayLike] | None = None,
    overwrite: bool = False,
    name: str | None = None,
    learners: Sequence[int] | None = None,
) -> Path:
    """Writes a model as a file that the Rust agent plays, and returns its path.

    A skill goes to `folder/typeT/SKILL.safetensors`, for `--motions folder`. A tactic from a soccer
    environment goes to `folder/tactic.safetensors`, for the key `policy` of a team file.
    It first checks that the agent's network gives the model's deterministic actions.

    Args:
        model: A Stable-Baselines3 model (PPO, A2C, SAC, TD3, DDPG) with an `MlpPolicy`, the module
            of RLlib's PPO, or a `torch.nn.Module` that is a chain of Linear layers and activations.
        env: The environment that it was trained on, with its wrappers. It tells what the policy
            observes, and holds the `VecNormalize` or `NormalizeObservation`, if there is one.
        folder: A folder of motions for a skill, and any other for a tactic.
        normaliser: The observations' mean and standard deviation, if no wrapper holds them.
        overwrite: Whether to replace a file that is there.
        name: For a tactic, its file's name in place of "tactic".
        learners: For a tactic, the numbers that play it in place of the environment's learners.

    Raises:
        ValueError: With the name of the layer or wrapper that the agent cannot play.
    """
    ours, wrapped = read_env(env)
    if hasattr(ours, "_skill"):
        if (name, learners) != (None, None):
            raise ValueError("name and learners are for a tactic; a skill has its task's name")
        learner = ours._skill.batch.learner
        inputs = _normaliser(model, wrapped, normaliser, learner.shape[0])
        notes = learner.notes() | {"action_scale": str(ACTION_SCALE)}
        policy = _convert(model, inputs, notes, np.ones(learner.shape[1], np.float32))
        path = _checked(learner.path(folder), overwrite)
        learner.export(policy, folder)
        return path

    games = ours._games.native
    inputs = _normaliser(model, wrapped, normaliser, games.shape[0])
    notes, scales = games.notes | {"action_scale": "1"}, np.ones(games.shape[1], np.float32)
    if learners is not None:
        notes["learners"] = " ".join(map(str, numbers(learners)))
    if not isinstance(ours, SoccerVectorEnv):
        scales[:-TARGET_SIZE] = LOGIT_SCALE
    policy = _convert(model, inputs, notes, scales)
    file = "tactic" if name is None else name.removesuffix(".safetensors")
    if not file or Path(file).name != file:
        raise ValueError(f"name must be that of a file, without a folder, and not {name!r}")
    path = _checked(Path(folder, f"{file}.safetensors"), overwrite)
    policy.write(path)
    return path


def _checked(path: Path, overwrite: bool) -> Path:
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists already; pass overwrite=True to replace it")
    return path


def _normaliser(
    model: Any,
    wrapped: Normaliser | None,
    normaliser: tuple[ArrayLike, ArrayLike] | None,
    width: int,
) -> Normaliser:
    """The one that the model was trained with: a wrapper's, or the one that is given."""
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
    return wrapped or Normaliser.identity(width)


def _convert(
    model: Any, inputs: Normaliser, notes: dict[str, str], scales: Floats32
) -> _native.Policy:
    """The agent's network for a model, with each output times its scale."""
    layers, act = read_model(model, len(scales))
    _check_shapes(layers, (len(inputs.mean), len(scales)))
    last = layers[-1]
    if last.activation == "identity":
        layers[-1] = Layer(last.weight * scales, last.bias * scales)
    else:
        scales = np.ones_like(scales)
    policy = _native.Policy.parse(_to_bytes(layers, inputs, notes, type(model).__name__))

    # Some of these lie beyond a normaliser's limit, so that it is checked too.
    noise = np.random.default_rng(0).standard_t(3, (CHECKED_OBSERVATIONS, len(inputs.mean)))
    observations = (inputs.mean + inputs.std * noise).astype(np.float32)
    expected = np.clip(act(inputs(observations)) * scales, -1, 1)
    difference = (np.abs(_actions(policy, observations) - expected) / scales).max()
    if not difference <= TOLERANCE:
        raise ValueError(
            f"cannot export {type(model).__name__}: its layers in a row give actions that differ "
            f"from its own by {difference:.2g}, so its `forward` does more than to call them"
        )
    return policy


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
    return actions if policy.is_for_team else actions / np.float32(ACTION_SCALE)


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


def _to_bytes(layers: list[Layer], inputs: Normaliser, notes: dict[str, str], kind: str) -> bytes:
    """A policy's file, which docs/formats.md describes."""
    tensors = {
        "normaliser.mean": inputs.mean,
        "normaliser.scale": 1 / inputs.std,
        "log_noise": np.zeros_like(layers[-1].bias),
    }
    for index, layer in enumerate(layers):
        tensors[f"actor.{index}.weight"] = layer.weight
        tensors[f"actor.{index}.bias"] = layer.bias
    metadata = notes | {
        "activations": " ".join(layer.activation for layer in layers),
        "input_limit": str(inputs.limit),
        "made_by": f"rabona.export of a {kind}\n",
    }
    arrays = {name: np.ascontiguousarray(each, np.float32) for name, each in tensors.items()}
    return safetensors.numpy.save(arrays, metadata)
