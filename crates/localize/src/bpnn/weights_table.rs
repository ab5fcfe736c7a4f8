//! Weights from a CSV table.

use std::collections::BTreeMap;

use ndarray::Array2;
use testsift_files::{Row, Table};

use super::{Layer, Weights};
use crate::Error;

/// A layer's values by unit and input.
type Cells = BTreeMap<(usize, usize), f64>;

impl Weights {
    /// Reads a table with the columns `layer`, `kind` (`weight` or `bias`), `unit`, `input` and
    /// `value`. It must hold every weight and every bias.
    pub fn from_csv(text: &str) -> Result<Self, Error> {
        let table = Table::parse(text, |row| row.column("layer").is_some());
        let table = table.map_err(Error::of_table)?;
        let columns = ["layer", "kind", "unit", "input", "value"].map(|title| table.column(title));
        let [
            Some(layer),
            Some(kind),
            Some(unit),
            Some(input),
            Some(value),
        ] = columns
        else {
            return Err(Error::Malformed {
                line: table.header().map_or(1, Row::line),
                problem: "expected the header layer,kind,unit,input,value".into(),
            });
        };
        let mut layers: BTreeMap<usize, (Cells, Cells)> = BTreeMap::new();
        let mut add = |row: Row| {
            let index = |column| row.whole_number(column).map(|number| number as usize);
            let (weights, biases) = layers.entry(index(layer)?).or_default();
            let cells = match row.cell(kind).to_lowercase().as_str() {
                "weight" => weights,
                "bias" => biases,
                _ => {
                    let kind = row.cell(kind);
                    return Err(row.error(format_args!("`{kind}` is not `weight` or `bias`")));
                }
            };
            cells.insert((index(unit)?, index(input)?), row.number(value)?);
            Ok(())
        };
        for row in table {
            row.and_then(&mut add).map_err(Error::of_table)?;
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
