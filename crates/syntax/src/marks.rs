//! What a language says of the stretches of a text. How they nest is worked out afterwards.

use std::ops::Range;

use crate::place::Place;

pub(crate) enum Mark {
    /// Code that is compiled or run for tests alone.
    Test,
    /// A class, or whatever else gives its name to the functions in it.
    Owner(String),
    /// It counts only outside functions.
    Definition {
        names: Vec<String>,
        opens_class: bool,
    },
    Function {
        name: String,
        /// Those that its head names, as a Go method's does.
        owners: Vec<String>,
        /// It runs at load, so its assignments are definitions.
        initializes: bool,
    },
    /// A function without a name.
    Closure,
    Statement,
}

impl Mark {
    pub(crate) fn function(name: &str) -> Self {
        Self::Function {
            name: name.to_owned(),
            owners: Vec::new(),
            initializes: false,
        }
    }

    /// Of two marks on the same bytes, the one with the lower depth is around the other.
    pub(crate) fn depth(&self) -> u8 {
        match self {
            Self::Test => 0,
            Self::Owner(_) => 1,
            Self::Definition { .. } => 2,
            Self::Function { .. } => 3,
            Self::Closure => 4,
            Self::Statement => 5,
        }
    }
}

#[derive(Default)]
pub(crate) struct Marks(pub(crate) Vec<(Range<usize>, Mark)>);

impl Marks {
    pub(crate) fn add(&mut self, bytes: Range<usize>, mark: Mark) {
        self.0.push((bytes, mark));
    }

    pub(crate) fn define<'a>(
        &mut self,
        bytes: Range<usize>,
        names: impl IntoIterator<Item = &'a str>,
    ) {
        let names = names.into_iter().filter(|name| !name.is_empty());
        let names: Vec<String> = names.map(str::to_owned).collect();
        if !names.is_empty() {
            let opens_class = false;
            self.add(bytes, Mark::Definition { names, opens_class });
        }
    }

    /// A node with the fields `name` and `body`.
    pub(crate) fn class(&mut self, place: &Place<'_>) {
        let Some((name, body)) = place.field("name").zip(place.field("body")) else {
            return;
        };
        let head = Mark::Definition {
            names: vec![place.name().to_owned()],
            opens_class: true,
        };
        self.add(name.start_byte()..body.start_byte(), head);
        self.add(body.byte_range(), Mark::Owner(place.name().to_owned()));
    }
}
