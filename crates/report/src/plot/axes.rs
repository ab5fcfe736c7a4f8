//! A panel's frame: its scales, ticks, grid and captions.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::lettering::{Label, NORMAL, SMALL, text_width, widest};
use super::scene::{Paint, Rect, Scene};

const TICK: f64 = 4.0;
const CAPTION: f64 = 24.0;

/// False for what has no place on an axis: NaN, infinity, and values whose squares overflow.
pub(super) fn is_drawable(value: f64) -> bool {
    value.abs() < 1e150
}

/// The values that an axis spans.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    low: f64,
    high: f64,
    whole_numbers: bool,
}

impl Scale {
    /// Spans the values, with a margin so that nothing is drawn on the frame.
    pub(super) fn spanning(values: impl IntoIterator<Item = f64>) -> Self {
        let (mut low, mut high, mut whole_numbers) = (f64::MAX, f64::MIN, true);
        for value in values.into_iter().filter(|&value| is_drawable(value)) {
            (low, high) = (low.min(value), high.max(value));
            whole_numbers &= value.fract() == 0.0;
        }
        if low > high {
            (low, high) = (0.0, 1.0);
        }
        let is_flat = high - low <= (high.abs() * 1e-9).max(1e-100);
        let margin = if is_flat {
            (high.abs() * 0.1).max(1.0)
        } else {
            (high - low) * 0.03
        };
        Self {
            low: low - margin,
            high: high + margin,
            whole_numbers: whole_numbers && high - low > 1.0,
        }
    }

    fn share(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// At most `count` round values, and their labels.
    fn ticks(self, count: f64) -> (Vec<f64>, Vec<String>) {
        let mut values =
            RangedCoordf64::from(self.low..self.high).key_points((count as usize).max(3));
        values.retain(|value| !self.whole_numbers || (value - value.round()).abs() < 1e-6);
        let step = if let [first, second, ..] = values[..] {
            second - first
        } else {
            1.0
        };
        let decimals = (-step.log10() - 1e-3).ceil().max(0.0) as usize;
        let label = |&value: &f64| match value.abs() {
            size if size < step * 1e-3 => {
                format!("{:.*}", if decimals > 12 { 0 } else { decimals }, 0.0)
            }
            size if size >= 1e15 || decimals > 12 => format!("{value:.3e}"),
            _ => format!("{value:.decimals$}"),
        };
        let labels = values.iter().map(label).collect();
        (values, labels)
    }
}

/// What runs along the bottom of a panel.
#[derive(Clone, Copy)]
pub(super) enum Horizontal<'a> {
    Numbers(Scale),
    /// The nth category spans the values from n to n + 1.
    Categories(&'a [String]),
}

/// What line and box plots have in common.
#[derive(Clone, Debug, Default)]
pub(super) struct Axes {
    pub(super) title: String,
    pub(super) x_label: String,
    pub(super) y_label: String,
    /// Values that the y axis reaches, whatever the data.
    pub(super) y_reach: Vec<f64>,
}

/// Turns values into pixels.
pub(super) struct Frame {
    rect: Rect,
    x: Scale,
    y: Scale,
}

impl Axes {
    /// Draws all but the data, or returns `None` if that leaves the data no room.
    pub(super) fn draw(
        &self,
        scene: &mut Scene,
        area: Rect,
        horizontal: Horizontal<'_>,
        y_values: impl Iterator<Item = f64>,
    ) -> Option<Frame> {
        let caption = |text: &str| if text.is_empty() { 0.0 } else { CAPTION };
        let y = Scale::spanning(y_values.chain(self.y_reach.iter().copied()));
        let y_ticks = y.ticks(area.height() / 45.0);
        let mut rect = Rect {
            left: (area.left + caption(&self.y_label) + widest(&y_ticks.1, SMALL) + 14.0).round(),
            top: (area.top + caption(&self.title) + 8.0).round(),
            right: (area.right - 16.0).round(),
            bottom: area.bottom - caption(&self.x_label),
        };
        let (x, labels_height) = match horizontal {
            Horizontal::Numbers(scale) => (scale, SMALL),
            Horizontal::Categories(names) => {
                let high = names.len().max(1) as f64;
                let longest = widest(names, SMALL);
                let fit_side_by_side = longest + 6.0 <= rect.width() / high;
                let height = if fit_side_by_side {
                    SMALL
                } else {
                    longest.clamp(SMALL + 1.0, area.height().max(50.0) * 0.4)
                };
                (
                    Scale {
                        low: 0.0,
                        high,
                        whole_numbers: true,
                    },
                    height,
                )
            }
        };
        rect.bottom = (rect.bottom - labels_height - 14.0).round();
        if rect.width() < 30.0 || rect.height() < 30.0 {
            return None;
        }

        let frame = Frame { rect, x, y };
        frame.draw_y_ticks(scene, y_ticks);
        match horizontal {
            Horizontal::Numbers(_) => frame.draw_x_ticks(scene),
            Horizontal::Categories(names) => frame.draw_categories(scene, names, labels_height),
        }
        scene.stroke(
            [
                (rect.left, rect.top),
                (rect.left, rect.bottom),
                (rect.right, rect.bottom),
            ],
            1.0,
            Paint::INK,
        );

        let (middle_x, middle_y) = rect.centre();
        let captions = [
            Label::new(&self.title, NORMAL, rect.width() + 30.0)
                .at((middle_x, area.top + CAPTION / 2.0)),
            Label::new(&self.x_label, NORMAL, rect.width() + 30.0)
                .at((middle_x, area.bottom - CAPTION * 0.7)),
            Label::new(&self.y_label, NORMAL, rect.height() + 30.0)
                .at((area.left + CAPTION / 2.0, middle_y))
                .upwards(),
        ];
        scene
            .labels
            .extend(captions.into_iter().filter(|label| label.width() > 0.0));
        Some(frame)
    }
}

impl Frame {
    pub(super) fn x(&self, value: f64) -> f64 {
        self.rect.left + self.x.share(value) * self.rect.width()
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        self.rect.bottom - self.y.share(value) * self.rect.height()
    }

    fn draw_y_ticks(&self, scene: &mut Scene, (values, labels): (Vec<f64>, Vec<String>)) {
        let Rect { left, right, .. } = self.rect;
        for (value, text) in values.into_iter().zip(labels) {
            let y = self.y(value);
            scene.stroke([(left, y), (right, y)], 1.0, Paint::GRID);
            scene.stroke([(left - TICK, y), (left, y)], 1.0, Paint::INK);
            let x = left - 2.0 * TICK - text_width(&text, SMALL) / 2.0;
            scene
                .labels
                .push(Label::new(&text, SMALL, f64::MAX).at((x, y)));
        }
    }

    fn draw_x_ticks(&self, scene: &mut Scene) {
        let Rect { top, bottom, .. } = self.rect;
        let spacing = widest(&self.x.ticks(10.0).1, SMALL) + 30.0;
        let (values, labels) = self.x.ticks((self.rect.width() / spacing).min(12.0));
        for (value, text) in values.into_iter().zip(labels) {
            let x = self.x(value);
            scene.stroke([(x, top), (x, bottom)], 1.0, Paint::GRID);
            scene.stroke([(x, bottom), (x, bottom + TICK)], 1.0, Paint::INK);
            scene
                .labels
                .push(Label::new(&text, SMALL, f64::MAX).at((x, bottom + SMALL)));
        }
    }

    /// Names run upwards when they were given more than one line's `height`.
    fn draw_categories(&self, scene: &mut Scene, names: &[String], height: f64) {
        let Rect { top, bottom, .. } = self.rect;
        let size = (self.x(1.0) - self.x(0.0)).min(SMALL);
        for (index, name) in names.iter().enumerate() {
            let (x, border) = (self.x(index as f64 + 0.5), self.x(index as f64 + 1.0));
            scene.stroke([(border, top), (border, bottom)], 1.0, Paint::GRID);
            scene.stroke([(x, bottom), (x, bottom + TICK)], 1.0, Paint::INK);
            scene.labels.push(if height > SMALL {
                let label = Label::new(name, size, height).upwards();
                let y = bottom + 2.0 * TICK + label.width() / 2.0;
                label.at((x, y))
            } else {
                Label::new(name, SMALL, f64::MAX).at((x, bottom + SMALL))
            });
        }
    }
}
