//! Errors, arrays, and native objects that Python can close.

use std::sync::{Mutex, TryLockError};

use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use rabona::embedding::Image;
use rabona::kinematics::Vector;

pub fn value_error(error: anyhow::Error) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

pub fn runtime_error(error: anyhow::Error) -> PyErr {
    PyRuntimeError::new_err(format!("{error:#}"))
}

/// Arrays by name, each row after row. Python gets them flat, in a dictionary.
#[derive(Default)]
pub struct Columns(Vec<(&'static str, Vec<f64>)>);

impl Columns {
    pub fn push(&mut self, name: &'static str, values: impl IntoIterator<Item = f64>) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, array)) => array.extend(values),
            None => self.0.push((name, values.into_iter().collect())),
        }
    }
}

impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        self.0.into_iter().map(|(name, values)| (name, values.into_pyarray(py))).into_py_dict(py)
    }
}

pub fn coordinates<F, const D: usize>(vector: Vector<F, D>) -> [f64; D] {
    vector.raw().into()
}

/// Python gets it as an array of rows, columns and colours.
pub struct Picture(pub Image);

impl<'py> IntoPyObject<'py> for Picture {
    type Target = PyArray3<u8>;
    type Output = Bound<'py, PyArray3<u8>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let ((width, height), pixels) = self.0;
        pixels.into_pyarray(py).reshape([height as usize, width as usize, 3])
    }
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
