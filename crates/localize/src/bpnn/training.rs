//! Full-batch gradient descent on the reduced input.
//!
//! Lines with identical columns get identical gradients, so only the sum of their weights is
//! trained, at their number times the rate. The hot functions are inlined into one that `pulp`
//! compiles for the CPU at hand; they fuse no operations, so every CPU gives the same result.

use ndarray::Array2;
use pulp::{Arch, Simd, WithSimd};
use testsift_core::ColumnGroups;

use super::input::{Input, LANES, Lanes, add_scaled};
use super::sigmoid::sigmoid;
use super::{Layer, Weights};

pub(super) struct Training<'a> {
    input: &'a Input,
    column_sizes: Vec<f64>,
    /// For each eight units of the first layer, the summed weights of each merged column.
    first_weights: Vec<Vec<Lanes>>,
    first_biases: Vec<f64>,
    later: Vec<Layer>,
    /// Per layer, units by rows: the activations, and the cost's derivatives by the units' sums.
    values: Vec<Array2<f64>>,
    deltas: Vec<Array2<f64>>,
    of_rows: Vec<Lanes>,
    of_columns: Vec<Lanes>,
}

impl<'a> Training<'a> {
    pub(super) fn new(input: &'a Input, weights: &Weights, columns: &ColumnGroups) -> Self {
        let first = &weights.layers[0];
        let mut first_weights =
            vec![vec![[0.0; LANES]; columns.members().len()]; first.biases.len().div_ceil(LANES)];
        for (unit, of_elements) in first.weights.rows().into_iter().enumerate() {
            for (lanes, members) in first_weights[unit / LANES]
                .iter_mut()
                .zip(columns.members())
            {
                lanes[unit % LANES] = members.iter().map(|id| of_elements[id.index()]).sum();
            }
        }
        let values: Vec<_> = weights
            .layers
            .iter()
            .map(|layer| Array2::zeros((layer.biases.len(), input.rows())))
            .collect();
        Self {
            input,
            column_sizes: columns
                .members()
                .iter()
                .map(|members| members.len() as f64)
                .collect(),
            first_weights,
            first_biases: first.biases.to_vec(),
            later: weights.layers[1..].to_vec(),
            deltas: values.clone(),
            values,
            of_rows: vec![[0.0; LANES]; input.rows()],
            of_columns: vec![[0.0; LANES]; columns.members().len()],
        }
    }

    /// Moves the `weights` that training started from to where it is now.
    pub(super) fn store(self, weights: &mut Weights, columns: &ColumnGroups) {
        weights.layers.truncate(1);
        weights.layers.extend(self.later);
        let first = &mut weights.layers[0];
        first.biases = self.first_biases.into();
        for (unit, mut of_elements) in first.weights.rows_mut().into_iter().enumerate() {
            for (lanes, members) in self.first_weights[unit / LANES]
                .iter()
                .zip(columns.members())
            {
                let start: f64 = members.iter().map(|id| of_elements[id.index()]).sum();
                let step = (lanes[unit % LANES] - start) / members.len() as f64;
                members
                    .iter()
                    .for_each(|id| of_elements[id.index()] += step);
            }
        }
    }

    /// The cross-entropy of the present weights.
    pub(super) fn cost(&mut self) -> f64 {
        self.forward();
        let surprise = |chance: f64| -chance.max(f64::MIN_POSITIVE).ln();
        let outputs = self.values[self.later.len()].iter();
        let shares = self.input.share.iter().zip(&self.input.failed_share);
        let costs = outputs.zip(shares).map(|(&output, (share, failed))| {
            failed * surprise(output) + (share - failed) * surprise(1.0 - output)
        });
        costs.sum()
    }

    pub(super) fn descend(&mut self, updates: u32, rate: f64) {
        Arch::new().dispatch(Descent {
            training: self,
            updates,
            rate,
        });
    }

    #[inline(always)]
    fn forward(&mut self) {
        for (unit, bias) in self.first_biases.iter().enumerate() {
            if unit % LANES == 0 {
                self.input
                    .multiply(&self.first_weights[unit / LANES], &mut self.of_rows);
            }
            for (sum, lanes) in unit_mut(&mut self.values[0], unit)
                .iter_mut()
                .zip(&self.of_rows)
            {
                *sum = lanes[unit % LANES] + bias;
            }
            activate(unit_mut(&mut self.values[0], unit));
        }
        for (below, layer) in self.later.iter().enumerate() {
            let (inputs, outputs) = self.values.split_at_mut(below + 1);
            for (unit, weights) in layer.weights.rows().into_iter().enumerate() {
                let sums = unit_mut(&mut outputs[0], unit);
                sums.fill(layer.biases[unit]);
                for (input, &weight) in weights.iter().enumerate() {
                    add_scaled(sums, weight, unit_of(&inputs[below], input));
                }
                activate(sums);
            }
        }
    }

    #[inline(always)]
    fn backward(&mut self, rate: f64) {
        let top = self.later.len();
        let shares = self.input.share.iter().zip(&self.input.failed_share);
        let outputs = unit_of(&self.values[top], 0).iter().zip(shares);
        for (delta, (output, (share, failed))) in
            unit_mut(&mut self.deltas[top], 0).iter_mut().zip(outputs)
        {
            *delta = output * share - failed;
        }

        for (below, layer) in self.later.iter_mut().enumerate().rev() {
            let (lower, upper) = self.deltas.split_at_mut(below + 1);
            for input in 0..layer.weights.ncols() {
                let (values, deltas) = (
                    unit_of(&self.values[below], input),
                    unit_mut(&mut lower[below], input),
                );
                deltas.fill(0.0);
                for (unit, weight) in layer.weights.column_mut(input).iter_mut().enumerate() {
                    add_scaled(deltas, *weight, unit_of(&upper[0], unit));
                    *weight -= rate * dot(unit_of(&upper[0], unit), values);
                }
                for (delta, value) in deltas.iter_mut().zip(values) {
                    *delta *= value * (1.0 - value);
                }
            }
            for (unit, bias) in layer.biases.iter_mut().enumerate() {
                *bias -= rate * total(unit_of(&upper[0], unit));
            }
        }
        self.update_first_layer(rate);
    }

    #[inline(always)]
    fn update_first_layer(&mut self, rate: f64) {
        for (block, biases) in self.first_biases.chunks_mut(LANES).enumerate() {
            self.of_rows.fill([0.0; LANES]);
            for (lane, bias) in biases.iter_mut().enumerate() {
                let deltas = unit_of(&self.deltas[0], block * LANES + lane);
                *bias -= rate * total(deltas);
                for (lanes, delta) in self.of_rows.iter_mut().zip(deltas) {
                    lanes[lane] = *delta;
                }
            }
            self.input
                .multiply_transposed(&mut self.of_rows, &mut self.of_columns);
            let gradients = self.of_columns.iter().zip(&self.column_sizes);
            for (weights, (gradient, size)) in self.first_weights[block].iter_mut().zip(gradients) {
                add_scaled(weights, -rate * size, gradient);
            }
        }
    }
}

struct Descent<'t, 'a> {
    training: &'t mut Training<'a>,
    updates: u32,
    rate: f64,
}

impl WithSimd for Descent<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        for _ in 0..self.updates {
            self.training.forward();
            self.training.backward(self.rate);
        }
    }
}

#[inline(always)]
fn unit_of(layer: &Array2<f64>, unit: usize) -> &[f64] {
    layer.row(unit).to_slice().expect("rows are contiguous")
}

#[inline(always)]
fn unit_mut(layer: &mut Array2<f64>, unit: usize) -> &mut [f64] {
    layer
        .row_mut(unit)
        .into_slice()
        .expect("rows are contiguous")
}

#[inline(always)]
fn activate(sums: &mut [f64]) {
    for sum in sums {
        *sum = sigmoid(*sum);
    }
}

/// Partial sums are kept per lane, since the compiler may not reorder one long sum.
#[inline(always)]
fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum::<f64>()
        + left_rest
            .iter()
            .zip(right_rest)
            .map(|(left, right)| left * right)
            .sum::<f64>()
}

#[inline(always)]
fn total(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for chunk in chunks {
        add_scaled(&mut sums, 1.0, chunk);
    }
    sums.iter().chain(rest).sum()
}
