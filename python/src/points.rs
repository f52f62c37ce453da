//! Points are complex numbers, x + yj, as they add, scale and turn.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyComplex;
use rabona::kinematics::frames::Field;
use rabona::kinematics::{BodySide, Pose, Vec2};

/// A number that is finite. Rust's orders ignore any other, which in Python would hide a mistake.
#[derive(Clone, Copy)]
pub struct Finite(pub f64);

impl<'py> FromPyObject<'_, 'py> for Finite {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let number: f64 = object.extract()?;
        match number.is_finite() {
            true => Ok(Self(number)),
            false => Err(PyValueError::new_err(format!("a number must be finite, not {number}"))),
        }
    }
}

/// Python gets a complex number. It may also give a pair of x and y, or a real number for x alone.
#[derive(Clone, Copy)]
pub struct Point(pub Vec2<Field>);

impl Point {
    pub fn facing(self, heading: Finite) -> Pose<Field> {
        Pose { position: self.0, heading: heading.0 }
    }
}

impl<'py> FromPyObject<'_, 'py> for Point {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let [Finite(x), Finite(y)] = match object.is_instance_of::<PyComplex>()
            || object.len().is_err() && object.hasattr("imag")?
        {
            true => [object.getattr("real")?.extract()?, object.getattr("imag")?.extract()?],
            false => object.extract()?,
        };
        Ok(Self(Vec2::new(x, y)))
    }
}

impl<'py> IntoPyObject<'py> for Point {
    type Target = PyComplex;
    type Output = Bound<'py, PyComplex>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        Ok(PyComplex::from_doubles(py, self.0.x(), self.0.y()))
    }
}

/// The value of this name in a table. `what` starts the sentence that refuses any other.
pub fn choose<T: Copy>(what: &str, name: &str, table: &[(&str, T)]) -> PyResult<T> {
    table.iter().find(|(known, _)| *known == name).map(|&(_, value)| value).ok_or_else(|| {
        let names = Vec::from_iter(table.iter().map(|(known, _)| format!("{known:?}")));
        PyValueError::new_err(format!("{what} is one of {}, not {name:?}", names.join(", ")))
    })
}

pub fn body_side(name: &str) -> PyResult<BodySide> {
    choose("a side", name, &[("left", BodySide::Left), ("right", BodySide::Right)])
}
