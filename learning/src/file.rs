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
        let file = SafeTensors::deserialize(bytes).map_err(not_safetensors)?;
        let actor = Self {
            normaliser: Normaliser {
                mean: numbers(&file, "normaliser.mean")?,
                scale: numbers(&file, "normaliser.scale")?,
            },
            network: network(&file)?,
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
        let mut tensors = Vec::new();
        let mut add = |name: String, shape: Vec<usize>, numbers: &[f32]| {
            let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
            tensors.push((name, shape, bytes));
        };
        let Normaliser { mean, scale } = &self.normaliser;
        add("normaliser.mean".into(), vec![mean.len()], mean);
        add("normaliser.scale".into(), vec![scale.len()], scale);
        add("log_noise".into(), vec![self.log_std.len()], &self.log_std);
        for (index, (layer, shape)) in
            self.network.layers().zip(self.network.widths.windows(2)).enumerate()
        {
            add(format!("actor.{index}.weight"), shape.to_vec(), layer.weights);
            add(format!("actor.{index}.bias"), vec![shape[1]], layer.biases);
        }
        let views = tensors.iter().map(|(name, shape, bytes)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytes).expect("the shape fits"))
        });
        let notes =
            notes.clone().into_iter().chain(self.foreign.iter().flat_map(Foreign::to_notes));
        safetensors::serialize(views, Some(notes.collect())).expect("the header is small")
    }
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

fn network(file: &SafeTensors<'_>) -> Result<Network, ActorError> {
    let mut network = Network { widths: Vec::new(), parameters: Vec::new() };
    for index in 0.. {
        let weight = format!("actor.{index}.weight");
        if index > 0 && file.tensor(&weight).is_err() {
            break;
        }
        network.parameters.extend(numbers(file, &weight)?);
        network.parameters.extend(numbers(file, &format!("actor.{index}.bias"))?);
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
