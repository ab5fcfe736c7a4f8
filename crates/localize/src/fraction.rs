//! Exact fractions, so that scores which are equal on paper are equal as floats.

use std::ops::{Add, Div, Mul, Sub};

/// Integers below this convert to `f64` exactly, so their quotient is correctly rounded.
const EXACT_IN_FLOAT: u128 = 1 << 53;

/// A fraction under the zero rule: 0/x is 0 for any x, and otherwise x/0 is +∞.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fraction {
    numerator: i128,
    /// Never negative; 0 stands for infinity.
    denominator: i128,
}

impl Fraction {
    fn new(numerator: i128, denominator: i128) -> Self {
        let (numerator, denominator) = match (numerator, denominator.signum()) {
            (0, _) => (0, 1),
            (_, 0) => (1, 0),
            (_, sign) => (numerator.saturating_mul(sign), denominator.saturating_abs()),
        };
        let (mut divisor, mut rest) = (numerator.unsigned_abs(), denominator.unsigned_abs());
        if divisor.max(rest) < EXACT_IN_FLOAT {
            return Self {
                numerator,
                denominator,
            };
        }
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self {
            numerator: numerator / divisor as i128,
            denominator: denominator / divisor as i128,
        }
    }

    pub(crate) fn value(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    pub(crate) fn min(self, other: Self) -> Self {
        if other.value() < self.value() {
            other
        } else {
            self
        }
    }

    /// `self / √radicand`, as the root of one fraction.
    pub(crate) fn over_root(self, radicand: Self) -> f64 {
        (self * self / radicand)
            .value()
            .sqrt()
            .copysign(self.value())
    }

    fn sum(self, other: Self) -> Self {
        let left = self.numerator.saturating_mul(other.denominator);
        let right = other.numerator.saturating_mul(self.denominator);
        Self::new(
            left.saturating_add(right),
            self.denominator.saturating_mul(other.denominator),
        )
    }

    fn difference(self, other: Self) -> Self {
        self.sum(Self {
            numerator: other.numerator.saturating_neg(),
            ..other
        })
    }

    fn product(self, other: Self) -> Self {
        Self::new(
            self.numerator.saturating_mul(other.numerator),
            self.denominator.saturating_mul(other.denominator),
        )
    }

    fn quotient(self, other: Self) -> Self {
        self.product(Self {
            numerator: other.denominator,
            denominator: other.numerator,
        })
    }
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Self {
        Self {
            numerator: whole.into(),
            denominator: 1,
        }
    }
}

impl From<Fraction> for f64 {
    fn from(fraction: Fraction) -> Self {
        fraction.value()
    }
}

/// Lets a whole number stand on either side of an operator.
macro_rules! operator {
    ($trait:ident, $method:ident, $operation:ident) => {
        impl<T: Into<Fraction>> $trait<T> for Fraction {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.$operation(other.into())
            }
        }

        impl $trait<Fraction> for i64 {
            type Output = Fraction;

            fn $method(self, other: Fraction) -> Fraction {
                Fraction::from(self).$operation(other)
            }
        }
    };
}

operator!(Add, add, sum);
operator!(Sub, sub, difference);
operator!(Mul, mul, product);
operator!(Div, div, quotient);
