//! A network that rates many candidates at once.

use serde::{Deserialize, Serialize};

use crate::file::{self, ActorError, Notes};
use crate::network::{Network, WIDEST_LAYER};

/// A layer's values for as many rows as fit are kept on the stack.
const BUFFER: usize = 2 * WIDEST_LAYER;

/// Maps a row of features, each of about unit size, to one number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueNetwork(pub(crate) Network);

impl ValueNetwork {
    /// Whether it is sound, and takes rows of this many features.
    pub fn has_inputs(&self, inputs: usize) -> bool {
        self.0.is_consistent() && (self.0.inputs(), self.0.outputs()) == (inputs, 1)
    }

    /// All its weights and biases.
    pub fn weights(&self) -> &[f32] {
        &self.0.parameters
    }

    /// Writes each row's value. It allocates nothing.
    ///
    /// # Panics
    /// If there is not one value for each row of its inputs.
    pub fn evaluate<const WIDTH: usize>(&self, rows: &[[f32; WIDTH]], values: &mut [f32]) {
        assert_eq!((WIDTH, rows.len()), (self.0.inputs(), values.len()));
        let (mut hidden, mut next) = (&mut [0.0; BUFFER], &mut [0.0; BUFFER]);
        let widths = &self.0.widths;
        let block = BUFFER / widths[1..].iter().max().unwrap_or(&1);
        for (rows, values) in rows.chunks(block).zip(values.chunks_mut(block)) {
            for (index, (layer, shape)) in self.0.layers().zip(widths.windows(2)).enumerate() {
                let inputs =
                    if index == 0 { rows.as_flattened() } else { &hidden[..rows.len() * shape[0]] };
                layer.forward(inputs, &mut next[..rows.len() * shape[1]], index + 2 < widths.len());
                std::mem::swap(&mut hidden, &mut next);
            }
            values.copy_from_slice(&hidden[..rows.len()]);
        }
    }

    /// Reads the network of this name from a file that [`Self::to_safetensors`] wrote.
    pub fn from_safetensors(bytes: &[u8], name: &str) -> Result<Self, ActorError> {
        file::network(&file::open(bytes)?, name).map(Self)
    }

    /// The bytes of a file with these networks, by their names.
    pub fn to_safetensors(networks: &[(&str, &Self)], notes: Notes) -> Vec<u8> {
        let tensors = networks.iter().flat_map(|(name, it)| file::layer_tensors(&it.0, name));
        file::write(tensors.collect(), notes)
    }
}
