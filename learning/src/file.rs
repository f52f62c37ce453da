//! An actor as a safetensors file.
//!
//! Its tensors are `normaliser.mean`, `normaliser.scale`, `log_noise`, and each layer's
//! `actor.N.weight` (inputs by outputs) and `actor.N.bias`. All are 32-bit floats. A network
//! from another library also has the notes `activations`, `input_limit` and `action_scale`.

use std::collections::BTreeMap;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use crate::actor::Actor;
use crate::foreign::Foreign;
use crate::network::{Network, WIDEST_LAYER};
use crate::normaliser::Normaliser;

/// The text that a file holds beside its tensors, by key.
pub type Notes = BTreeMap<String, String>;

/// Why some bytes are no actor.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ActorError(String);

fn not_safetensors(error: SafeTensorError) -> ActorError {
    ActorError(format!("not a whole safetensors file: {error}"))
}

impl Actor {
    /// A file's notes, which can tell whether to read the rest.
    pub fn notes(bytes: &[u8]) -> Result<Notes, ActorError> {
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(not_safetensors)?;
        Ok(header.metadata().clone().into_iter().flatten().collect())
    }

    /// Reads what [`Self::to_safetensors`] wrote.
    pub fn from_safetensors(bytes: &[u8]) -> Result<Self, ActorError> {
        let file = open(bytes)?;
        let actor = Self {
            normaliser: Normaliser {
                mean: numbers(&file, "normaliser.mean")?,
                scale: numbers(&file, "normaliser.scale")?,
            },
            network: network(&file, "actor")?,
            log_std: numbers(&file, "log_noise")?,
            foreign: Foreign::from_notes(&Self::notes(bytes)?).map_err(ActorError)?,
        };
        actor.is_consistent().then_some(actor).ok_or_else(|| {
            ActorError(format!(
                "its tensors do not fit together, or a layer is wider than {WIDEST_LAYER}"
            ))
        })
    }

    /// The bytes of a file.
    pub fn to_safetensors(&self, notes: &Notes) -> Vec<u8> {
        let Normaliser { mean, scale } = &self.normaliser;
        let vectors =
            [("normaliser.mean", mean), ("normaliser.scale", scale), ("log_noise", &self.log_std)];
        let vectors =
            vectors.map(|(name, numbers)| (name.to_owned(), vec![numbers.len()], &numbers[..]));
        let notes =
            notes.clone().into_iter().chain(self.foreign.iter().flat_map(Foreign::to_notes));
        write(
            vectors.into_iter().chain(layer_tensors(&self.network, "actor")).collect(),
            notes.collect(),
        )
    }
}

/// A name, a shape and the numbers.
type Tensor<'a> = (String, Vec<usize>, &'a [f32]);

pub(crate) fn layer_tensors<'a>(
    network: &'a Network,
    name: &str,
) -> impl Iterator<Item = Tensor<'a>> {
    let layers = network.layers().zip(network.widths.windows(2)).enumerate();
    layers.flat_map(move |(index, (layer, shape))| {
        [
            (format!("{name}.{index}.weight"), shape.to_vec(), layer.weights),
            (format!("{name}.{index}.bias"), vec![shape[1]], layer.biases),
        ]
    })
}

pub(crate) fn write(tensors: Vec<Tensor<'_>>, notes: Notes) -> Vec<u8> {
    let bytes = |numbers: &[f32]| Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
    let contents = Vec::from_iter(tensors.iter().map(|(.., numbers)| bytes(numbers)));
    let views = tensors.into_iter().zip(&contents).map(|((name, shape, _), bytes)| {
        (name, TensorView::new(Dtype::F32, shape, bytes).expect("the shape fits"))
    });
    safetensors::serialize(views, Some(notes.into_iter().collect())).expect("the header is small")
}

pub(crate) fn open(bytes: &[u8]) -> Result<SafeTensors<'_>, ActorError> {
    SafeTensors::deserialize(bytes).map_err(not_safetensors)
}

fn numbers(file: &SafeTensors<'_>, name: &str) -> Result<Vec<f32>, ActorError> {
    let refusal = |problem| ActorError(format!("the tensor `{name}` {problem}"));
    let tensor = file.tensor(name).map_err(|_| refusal("is missing"))?;
    if tensor.dtype() != Dtype::F32 {
        return Err(refusal("must hold 32-bit floats"));
    }
    let numbers = tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    numbers
        .map(|number| number.is_finite().then_some(number))
        .collect::<Option<_>>()
        .ok_or_else(|| refusal("holds a number that is not finite"))
}

pub(crate) fn network(file: &SafeTensors<'_>, name: &str) -> Result<Network, ActorError> {
    let mut network = Network { widths: Vec::new(), parameters: Vec::new() };
    for index in 0.. {
        let weight = format!("{name}.{index}.weight");
        if index > 0 && file.tensor(&weight).is_err() {
            break;
        }
        network.parameters.extend(numbers(file, &weight)?);
        network.parameters.extend(numbers(file, &format!("{name}.{index}.bias"))?);
        let before = network.widths.pop();
        match *file.tensor(&weight).map_err(not_safetensors)?.shape() {
            [inputs, outputs] if before.is_none_or(|before| before == inputs) => {
                network.widths.extend([inputs, outputs]);
            }
            _ => return Err(ActorError(format!("the tensor `{weight}` has the wrong shape"))),
        }
    }
    Ok(network)
}
