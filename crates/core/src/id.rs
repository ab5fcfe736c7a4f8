//! Positions of tests and elements, as types that cannot be mixed up.

macro_rules! position {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id at a position, counted from 0. Positions past `u32::MAX` saturate.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(if index > u32::MAX as usize { u32::MAX } else { index as u32 })
            }

            /// The position, counted from 0.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

position! {
    /// A row of a [`Spectrum`](crate::Spectrum).
    TestId
}

position! {
    /// A column of a [`Spectrum`](crate::Spectrum).
    ElementId
}
