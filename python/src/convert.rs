//! Errors, arrays, and native objects that Python can close.

use std::sync::{Mutex, TryLockError};

use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rabona::bindings::{Columns, Image};

pub fn value_error(error: anyhow::Error) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

pub fn runtime_error(error: anyhow::Error) -> PyErr {
    PyRuntimeError::new_err(format!("{error:#}"))
}

/// Flat arrays by name.
pub fn arrays(py: Python<'_>, columns: Columns) -> PyResult<Bound<'_, PyDict>> {
    let arrays = PyDict::new(py);
    for (name, values) in columns.arrays {
        arrays.set_item(name, values.into_pyarray(py))?;
    }
    Ok(arrays)
}

pub fn pixels(py: Python<'_>, image: Image) -> PyResult<Bound<'_, PyArray3<u8>>> {
    let (width, height) = image.size;
    image.pixels.into_pyarray(py).reshape([height as usize, width as usize, 3])
}

/// An environment that runs without the GIL, for one thread at a time, until it is closed.
pub struct Closable<T>(Mutex<Option<T>>);

impl<T: Send> Closable<T> {
    pub fn new(
        py: Python<'_>,
        create: impl FnOnce() -> anyhow::Result<T> + Send,
    ) -> PyResult<Self> {
        Ok(Self(Some(py.detach(create).map_err(value_error)?).into()))
    }

    pub fn with<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut T) -> anyhow::Result<R> + Send,
    ) -> PyResult<R> {
        py.detach(|| match self.0.try_lock() {
            Ok(mut open) => match open.as_mut() {
                Some(environment) => work(environment).map_err(runtime_error),
                None => Err(PyRuntimeError::new_err("the environment is closed")),
            },
            Err(TryLockError::WouldBlock) => {
                Err(PyRuntimeError::new_err("another thread is using the environment"))
            }
            Err(TryLockError::Poisoned(_)) => {
                Err(PyRuntimeError::new_err("the environment has failed earlier"))
            }
        })
    }

    pub fn close(&self, py: Python<'_>) {
        py.detach(|| *self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner) = None);
    }
}
