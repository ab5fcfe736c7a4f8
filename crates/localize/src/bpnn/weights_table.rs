//! Weights from a CSV table.

use std::collections::BTreeMap;

use ndarray::Array2;

use super::{Layer, Weights};
use crate::Error;
use crate::table::Table;

/// A layer's values by unit and input.
type Cells = BTreeMap<(usize, usize), f64>;

impl Weights {
    /// Reads a table with the columns `layer`, `kind` (`weight` or `bias`), `unit`, `input` and
    /// `value`. It must hold every weight and every bias.
    pub fn from_csv(text: &str) -> Result<Self, Error> {
        let header = || Error::Malformed {
            line: 1,
            problem: "expected the header layer,kind,unit,input,value".into(),
        };
        let table = Table::with_column(text, "layer").ok_or_else(header)?;
        let mut layers: BTreeMap<usize, (Cells, Cells)> = BTreeMap::new();
        for (line, [layer, kind, unit, input, value]) in
            table.rows(["layer", "kind", "unit", "input", "value"])?
        {
            let malformed = |cell: &str, wanted: &str| Error::Malformed {
                line,
                problem: format!("`{cell}` is not {wanted}"),
            };
            let index = |cell: &str| {
                cell.parse::<usize>()
                    .map_err(|_| malformed(cell, "a whole number"))
            };
            let (weights, biases) = layers.entry(index(&layer)?).or_default();
            let cells = match kind.to_lowercase().as_str() {
                "weight" => weights,
                "bias" => biases,
                _ => return Err(malformed(&kind, "`weight` or `bias`")),
            };
            let number = value.parse().ok().filter(|number: &f64| number.is_finite());
            cells.insert(
                (index(&unit)?, index(&input)?),
                number.ok_or_else(|| malformed(&value, "a number with a decimal point"))?,
            );
        }

        let layer = |(number, (weights, biases)): (usize, (Cells, Cells))| {
            let shape = (
                biases.len(),
                weights.len().checked_div(biases.len()).unwrap_or(0),
            );
            let is_inside = weights
                .keys()
                .all(|&(unit, input)| unit < shape.0 && input < shape.1);
            let weights = Array2::from_shape_vec(shape, weights.into_values().collect())
                .ok()
                .filter(|_| is_inside);
            let weights = weights.ok_or_else(|| {
                Error::BadSetting(format!("layer {number} lacks a weight or a bias"))
            })?;
            Ok(Layer::new(weights, biases.into_values().collect()))
        };
        Self::new(
            layers
                .into_iter()
                .map(layer)
                .collect::<Result<_, Error>>()?,
        )
    }
}
