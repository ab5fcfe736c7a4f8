//! The weights of the network, with an input per element.

use ndarray::{Array1, Array2};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use testsift_core::ElementId;

use super::Bpnn;
use super::sigmoid::sigmoid;
use crate::Error;

/// How the weights start. Biases start at 0 unless they are given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Start {
    /// Normally distributed, with this standard deviation.
    Normal(f64),
    /// Normally distributed, scaled to the size of each layer (Glorot and Bengio, 2010).
    Xavier,
    /// These weights, which also set the size of the layers.
    Given(Weights),
}

/// One fully connected layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Units by inputs.
    pub weights: Array2<f64>,
    /// One per unit.
    pub biases: Array1<f64>,
}

impl Layer {
    /// A layer with these weights, units by inputs, and a bias per unit.
    pub fn new(weights: Array2<f64>, biases: Array1<f64>) -> Self {
        Self { weights, biases }
    }
}

/// The layers of a network, from the one that sees the elements to the single output unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub(super) layers: Vec<Layer>,
}

impl Weights {
    /// A network of these layers, each of which must take what the one before it gives.
    pub fn new(layers: Vec<Layer>) -> Result<Self, Error> {
        let fits = layers
            .iter()
            .all(|layer| layer.weights.nrows() == layer.biases.len() && !layer.biases.is_empty())
            && layers
                .windows(2)
                .all(|pair| pair[0].weights.nrows() == pair[1].weights.ncols())
            && layers.last().is_some_and(|output| output.biases.len() == 1);
        if !fits {
            return Err(Error::BadSetting(
                "the layers do not fit together, or do not end in one unit".into(),
            ));
        }
        Ok(Self { layers })
    }

    /// The layers.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The predicted chance of failure for a test that covers `element` alone.
    pub fn output(&self, element: ElementId) -> f64 {
        self.mean_output(&[element])
    }

    /// A test that covers one element selects one column of weights, so no input is ever built.
    pub(super) fn mean_output(&self, elements: &[ElementId]) -> f64 {
        let first = &self.layers[0];
        let mut sums = first.biases.clone();
        for id in elements
            .iter()
            .filter(|id| id.index() < first.weights.ncols())
        {
            sums.scaled_add(
                1.0 / elements.len() as f64,
                &first.weights.column(id.index()),
            );
        }
        let next = |values: Array1<f64>, layer: &Layer| {
            (layer.weights.dot(&values) + &layer.biases).mapv_into(sigmoid)
        };
        self.layers[1..].iter().fold(sums.mapv_into(sigmoid), next)[0]
    }

    pub(super) fn starting(settings: &Bpnn, elements: usize) -> Result<Self, Error> {
        let deviation = match &settings.start {
            Start::Given(given) if given.layers[0].weights.ncols() == elements => {
                return Ok(given.clone());
            }
            Start::Given(given) => {
                let inputs = given.layers[0].weights.ncols();
                return Err(Error::BadSetting(format!(
                    "the weights have {inputs} inputs, and the spectrum {elements} elements"
                )));
            }
            Start::Normal(deviation) if !deviation.is_finite() => {
                return Err(Error::BadSetting(
                    "the deviation of the starting weights must be a number".into(),
                ));
            }
            Start::Normal(deviation) => Some(*deviation),
            Start::Xavier => None,
        };
        let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
        let mut inputs = elements;
        let layer = |&units: &usize| {
            let deviation = deviation.unwrap_or_else(|| (2.0 / (inputs + units) as f64).sqrt());
            let draw = || deviation * random.sample::<f64, _>(StandardNormal);
            let weights = Array2::from_shape_simple_fn((units, inputs), draw);
            inputs = units;
            Layer {
                weights,
                biases: Array1::zeros(units),
            }
        };
        Ok(Self {
            layers: settings.hidden.iter().chain(&[1]).map(layer).collect(),
        })
    }
}
