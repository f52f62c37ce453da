"""Finds the layers and the normaliser in other libraries' models and environments."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rabona._arrays import Floats32

ACTIVATIONS = {
    "Tanh": "tanh",
    "ReLU": "relu",
    "LeakyReLU": "leaky_relu",
    "ELU": "elu",
    "SiLU": "silu",
}
#: The agent knows an activation only with PyTorch's default parameter.
DEFAULT_PARAMETERS = {"negative_slope": 0.01, "alpha": 1.0}
#: Modules that do nothing to a flat input once training is over.
PASSIVE_MODULES = {"Dropout", "Flatten", "FlattenExtractor", "Identity"}
#: Wrappers that change neither observations nor actions within ±1.
PASSIVE_WRAPPERS = {
    "Autoreset",
    "ClipAction",
    "ClipReward",
    "DictInfoToList",
    "Monitor",
    "NormalizeReward",
    "NumpyToTorch",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "SkillVecEnv",
    "SoccerVecEnv",
    "TimeLimit",
    "TransformReward",
    "VecCheckNan",
    "VecMonitor",
    "VecVideoRecorder",
}


@dataclass
class Layer:
    #: Inputs by outputs.
    weight: Floats32
    bias: Floats32
    activation: str = "identity"


@dataclass(frozen=True)
class Normaliser:
    mean: Floats32
    std: Floats32
    limit: float = np.inf

    @classmethod
    def identity(cls, inputs: int) -> "Normaliser":
        return cls(np.zeros(inputs, np.float32), np.ones(inputs, np.float32))

    def __call__(self, observations: Floats32) -> Floats32:
        normalised = (observations - self.mean) / self.std
        return normalised.clip(-self.limit, self.limit).astype(np.float32)


def read_env(env: Any) -> tuple[Any, Normaliser | None]:
    """Our environment under its wrappers, and the normaliser among them."""
    normalisers = []
    while not {"_skill", "_games"} & set(getattr(env, "__dict__", ())):
        name = type(env).__name__
        if name == "NormalizeObservation" or (name == "VecNormalize" and env.norm_obs):
            # In a file's precision, or an input that never varies would magnify the rounding.
            moments = env.obs_rms.mean, np.sqrt(env.obs_rms.var + env.epsilon)
            mean, std = np.array(moments, np.float32)
            normalisers.append(Normaliser(mean, std, getattr(env, "clip_obs", np.inf)))
        elif name not in {*PASSIVE_WRAPPERS, "VecNormalize", "DummyVecEnv"}:
            raise ValueError(f"cannot export through {name}: the agent has no such step")
        inner = vars(env)
        env = inner["envs"][0] if name == "DummyVecEnv" else inner.get("venv", inner.get("env"))
    if len(normalisers) > 1:
        raise ValueError("cannot export through two normalisers")
    return env, next(iter(normalisers), None)


def read_model(model: Any, outputs: int) -> tuple[list[Layer], Callable[[Floats32], Floats32]]:
    """A model's layers, and its own way to get its actions for normalised observations."""
    import torch

    if hasattr(model, "predict"):
        return _layers(_sb3_modules(model)), lambda inputs: model.predict(
            inputs, deterministic=True
        )[0]
    if not isinstance(model, torch.nn.Module):
        raise TypeError(
            f"cannot export a {type(model).__name__}: "
            "it is neither a Stable-Baselines3 model nor a torch.nn.Module"
        )

    if hasattr(model, "forward_inference"):
        return _read_rllib_module(model, outputs)

    def act(inputs: Floats32) -> Floats32:
        was_training, parameter = model.training, next(model.parameters())
        try:
            result = model.eval()(torch.as_tensor(inputs).to(parameter))
        finally:
            model.train(was_training)
        if not isinstance(result, torch.Tensor):
            raise TypeError(f"cannot export {type(model).__name__}: it must return one tensor")
        return _numbers(result)

    return _layers([model]), act


def _read_rllib_module(
    module: Any, outputs: int
) -> tuple[list[Layer], Callable[[Floats32], Floats32]]:
    """PPO's module gives the scores and the means first, and then their spreads."""
    import torch

    if not hasattr(module, "pi") or not hasattr(module, "encoder"):
        raise ValueError(f"cannot export {type(module).__name__}: it is not the module of PPO")
    encoder = getattr(module.encoder, "actor_encoder", None) or module.encoder.encoder
    *hidden, last = _layers([encoder, module.pi])

    def act(inputs: Floats32) -> Floats32:
        batch = {"obs": torch.as_tensor(inputs).to(next(module.parameters()))}
        return _numbers(module.forward_inference(batch)["action_dist_inputs"])[:, :outputs]

    return [*hidden, Layer(last.weight[:, :outputs], last.bias[:outputs], last.activation)], act


def _sb3_modules(model: Any) -> list[Any]:
    """The modules from an observation to the deterministic action."""
    import torch

    policy = getattr(model, "policy", model)
    if hasattr(policy, "lstm_actor"):
        raise ValueError(f"cannot export {type(policy).__name__}: the agent has no LSTM")
    if hasattr(policy, "mlp_extractor"):
        squash = [torch.nn.Tanh()] if policy.squash_output else []
        extractor, hidden = policy.pi_features_extractor, policy.mlp_extractor.policy_net
        return [extractor, hidden, policy.action_net, *squash]
    actor = getattr(policy, "actor", None)
    if actor is None:
        raise ValueError(f"cannot export {type(policy).__name__}: it has no continuous actor")
    if hasattr(actor, "latent_pi"):
        return [actor.features_extractor, actor.latent_pi, actor.mu, torch.nn.Tanh()]
    return [actor.features_extractor, actor.mu]


def _leaves(module: Any) -> Iterator[Any]:
    # Unlike `children`, this keeps a module that is used twice.
    children = [child for child in module._modules.values() if child is not None]
    if not children and type(module).__name__ != "Sequential":
        yield module
    for child in children:
        yield from _leaves(child)


def _layers(modules: list[Any]) -> list[Layer]:
    layers: list[Layer] = []
    for module in (leaf for each in modules for leaf in _leaves(each)):
        name = type(module).__name__
        has_defaults = all(getattr(module, k, v) == v for k, v in DEFAULT_PARAMETERS.items())
        if name == "Linear":
            weight = _numbers(module.weight).T
            bias = np.zeros_like(weight[0]) if module.bias is None else _numbers(module.bias)
            layers.append(Layer(weight, bias))
        elif name in ACTIVATIONS and has_defaults:
            if not layers or layers[-1].activation != "identity":
                raise ValueError(f"cannot export {name}: it must follow a Linear layer")
            layers[-1].activation = ACTIVATIONS[name]
        elif name not in PASSIVE_MODULES:
            raise ValueError(
                f"cannot export {module!r}: the agent plays Linear layers, "
                f"and {', '.join(ACTIVATIONS)} with their default parameters"
            )
    if not layers:
        raise ValueError("cannot export a model without a Linear layer")
    return layers


def _numbers(tensor: Any) -> Floats32:
    return np.asarray(tensor.detach().float().cpu().numpy(), dtype=np.float32)
