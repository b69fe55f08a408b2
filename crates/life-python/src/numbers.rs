//! Counts, coordinates and rectangles as Python's integers, of any size.

use life_core::{Bounds, Coord, Count};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt};

use crate::error::{Failure, Outcome};

/// Read from anything that has `__index__`, such as numpy's integers.
#[derive(Clone)]
pub struct Int(pub Coord);

/// The same, if it is not negative.
#[derive(Clone)]
pub struct Natural(pub Count);

/// `(x, y, width, height)`.
pub type Rectangle = (Int, Int, Natural, Natural);

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(small) = value.extract::<i64>() {
            return Ok(Self(small.into()));
        }
        let py = value.py();
        let large = py.import("operator")?.call_method1("index", (value,))?;
        let length = large.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let signed = [("signed", true)].into_py_dict(py)?;
        let bytes = large.call_method("to_bytes", (length, "little"), Some(&signed))?;
        Ok(Self(Coord::from_le_bytes(bytes.extract()?)))
    }
}

impl FromPyObject<'_, '_> for Natural {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Int(number) = value.extract()?;
        if number < 0 {
            let number = life_core::report::brief(&number);
            return Err(
                Failure::invalid(format!("{number} is negative, and a count cannot be")).into()
            );
        }
        Ok(Self(number.unsigned_abs()))
    }
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Some(small) = self.0.to_i64() {
            return Ok(PyInt::new(py, small).into_any());
        }
        let (bytes, signed) =
            (PyBytes::new(py, &self.0.to_le_bytes()), [("signed", true)].into_py_dict(py)?);
        py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
    }
}

impl<'py> IntoPyObject<'py> for Natural {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Int(self.0.into()).into_pyobject(py)
    }
}

impl Natural {
    /// For an argument that the libraries hold in fewer bits. `name` is the argument's.
    pub fn small<T: TryFrom<u64>>(&self, name: &str) -> Outcome<T> {
        let fitting = self.0.to_u64().and_then(|number| number.try_into().ok());
        fitting.ok_or_else(|| {
            Failure::invalid(format!("{name} must be below 2^{}", 8 * size_of::<T>()))
        })
    }
}

/// `None` if it has no cell.
pub fn bounds_of((x, y, width, height): Rectangle) -> Option<Bounds> {
    Bounds::new(x.0, y.0, width.0, height.0)
}

pub fn rectangle(bounds: &Bounds) -> Rectangle {
    let (x, y, width, height) = (bounds.x(), bounds.y(), bounds.width(), bounds.height());
    (Int(x.clone()), Int(y.clone()), Natural(width.clone()), Natural(height.clone()))
}

/// In full up to twelve digits, and beyond that as `1.234e56`.
#[pyfunction]
pub fn brief(number: Int) -> String {
    life_core::report::brief(&number.0)
}

/// Reads a number as the command line does: `1000000`, `1,000,000`, `1e6` or `2^20`.
#[pyfunction]
pub fn parse_count(text: &str) -> Outcome<Natural> {
    Ok(Natural(text.parse()?))
}

/// Reads an amount of memory as the command line does.
#[pyfunction]
pub fn parse_bytes(text: &str) -> Outcome<u64> {
    life_files::memory::parse_amount(text).map_err(Failure::invalid)
}
