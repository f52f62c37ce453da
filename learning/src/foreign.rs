//! How a network that another library has trained differs from ours.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const ACTIVATIONS: &str = "activations";
const INPUT_LIMIT: &str = "input_limit";
const ACTION_SCALE: &str = "action_scale";

/// As in PyTorch, with its default parameters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Activation {
    Identity,
    Tanh,
    Relu,
    LeakyRelu,
    Elu,
    Silu,
}

impl Activation {
    const NAMES: [(&str, Self); 6] = [
        ("identity", Self::Identity),
        ("tanh", Self::Tanh),
        ("relu", Self::Relu),
        ("leaky_relu", Self::LeakyRelu),
        ("elu", Self::Elu),
        ("silu", Self::Silu),
    ];

    fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub fn apply(self, sum: f32) -> f32 {
        match self {
            Self::Identity => sum,
            Self::Tanh => sum.tanh(),
            Self::Relu => sum.max(0.0),
            Self::LeakyRelu => sum.max(0.01 * sum),
            Self::Elu if sum < 0.0 => sum.exp_m1(),
            Self::Elu => sum,
            Self::Silu => sum / (1.0 + (-sum).exp()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Foreign {
    /// One for each layer, the last included.
    pub activations: Vec<Activation>,
    /// Normalised inputs are clamped to this size.
    pub input_limit: f32,
    /// An action is the output, clamped to ±1, times this.
    pub action_scale: f32,
}

impl Foreign {
    /// None for a network of our own, whose notes name no activations.
    pub fn from_notes(notes: &BTreeMap<String, String>) -> Result<Option<Self>, String> {
        let Some(names) = notes.get(ACTIVATIONS) else { return Ok(None) };
        let activation = |name: &str| {
            let found = Activation::NAMES.iter().find(|(known, _)| *known == name);
            let unknown = || format!("the activation {name:?} is unknown");
            found.map(|&(_, activation)| activation).ok_or_else(unknown)
        };
        let positive = |key: &str| {
            let number = notes.get(key).and_then(|text| text.parse::<f32>().ok());
            (number.filter(|number| *number > 0.0))
                .ok_or_else(|| format!("its `{key}` must be a number above zero"))
        };
        Ok(Some(Self {
            activations: names.split_whitespace().map(activation).collect::<Result<_, _>>()?,
            input_limit: positive(INPUT_LIMIT)?,
            action_scale: positive(ACTION_SCALE)?,
        }))
    }

    pub fn to_notes(&self) -> [(String, String); 3] {
        let names = Vec::from_iter(self.activations.iter().map(|activation| activation.name()));
        [
            (ACTIVATIONS.to_owned(), names.join(" ")),
            (INPUT_LIMIT.to_owned(), self.input_limit.to_string()),
            (ACTION_SCALE.to_owned(), self.action_scale.to_string()),
        ]
    }
}
