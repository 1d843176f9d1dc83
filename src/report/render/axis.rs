//! The axes of a chart, and their ticks.

use maud::{Markup, html};

#[derive(Clone, Copy)]
pub struct Axis {
    pub title: &'static str,
    pub logarithmic: bool,
    pub label: fn(f64) -> String,
    /// The power of ten of the smallest step between ticks.
    pub finest: i32,
}

impl Axis {
    pub fn caption(self) -> String {
        format!("{}{}", self.title, if self.logarithmic { " (log scale)" } else { "" })
    }
}

/// An axis laid between two pixels, with round ends.
pub struct Scale {
    axis: Axis,
    /// In powers of ten on a logarithmic axis.
    ticks: Vec<f64>,
    pixels: (f64, f64),
}

impl Scale {
    pub fn new(axis: Axis, values: impl Iterator<Item = f64>, pixels: (f64, f64), most_ticks: f64) -> Self {
        let values = values.map(|value| if axis.logarithmic { value.log10() } else { value });
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let steps =
            (axis.finest..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let ends = |step: f64| ((low / step).floor(), (high / step).ceil().max((low / step).floor() + 1.0));
        let step =
            steps.into_iter().find(|&step| ends(step).1 - ends(step).0 < most_ticks).unwrap_or(high - low);
        let (first, last) = ends(step);
        Self {
            axis,
            ticks: (0..=(last - first) as u32).map(|tick| (first + f64::from(tick)) * step).collect(),
            pixels,
        }
    }

    pub fn place(&self, value: f64) -> f64 {
        let value = if self.axis.logarithmic { value.log10() } else { value };
        let share = (value - self.ticks[0]) / (self.ticks[self.ticks.len() - 1] - self.ticks[0]);
        round(self.pixels.0 + share * (self.pixels.1 - self.pixels.0))
    }

    pub fn labels(&self) -> impl Iterator<Item = (f64, String)> {
        let values =
            self.ticks.iter().map(|&tick| if self.axis.logarithmic { 10f64.powf(tick) } else { tick });
        values.map(|value| (self.place(value), (self.axis.label)(value)))
    }

    pub fn draw_below(&self, top: f64, bottom: f64) -> Markup {
        html! {
            @for (x, label) in self.labels() {
                line.grid x1=(x) x2=(x) y1=(top) y2=(bottom) {}
                text.tick x=(x) y=(bottom + 17.0) text-anchor="middle" { (label) }
            }
            text.tick x=(f64::midpoint(self.pixels.0, self.pixels.1)) y=(bottom + 36.0) text-anchor="middle" { (self.axis.caption()) }
        }
    }
}

pub fn round(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}
