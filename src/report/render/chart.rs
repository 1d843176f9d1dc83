//! Drawing charts as SVG. Colours come from a style sheet, so that one drawing suits light and dark.

use maud::{Markup, PreEscaped, html};
use xxhash_rust::xxh3::xxh3_64;

pub const STYLE: &str = include_str!("chart.css");

/// Of the plot with its axes. The labels of series come on top.
const WIDTH: f64 = 400.0;
const TOP: f64 = 40.0;
const LINE_PLOT_HEIGHT: f64 = 240.0;
/// The height of a label, and of a row of the box plot.
const LABEL: f64 = 15.0;
const ROW: f64 = 24.0;
/// About the width of a letter.
const LETTER: f64 = 6.9;
/// The numbers of colours and of kinds of line in the style sheet.
const COLOURS: usize = 10;
const DASHES: usize = 4;
const LONGEST_LABEL: usize = 28;

pub struct Chart {
    /// The file's name.
    pub name: &'static str,
    pub title: String,
    pub x: Axis,
    pub plot: Plot,
}

pub type Point = (f64, f64);

pub enum Plot {
    Lines(Axis, Vec<Series<Vec<Point>>>),
    /// The 5th, 25th, 50th, 75th and 95th percentiles.
    Boxes(Vec<Series<[f64; 5]>>),
}

pub struct Series<T> {
    pub name: String,
    pub pen: Pen,
    pub data: T,
}

#[derive(Clone, Copy)]
pub struct Pen {
    colour: usize,
    dash: usize,
}

impl Pen {
    /// A pen for each name. Its colour depends on nothing but the name, so it stays from run to run; names
    /// of one colour are told apart by their dashes.
    pub fn for_each<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        // In an order that parts those which are most often seen together.
        const KNOWN: [&str; 18] = [
            "astar",
            "bfs",
            "idastar",
            "greedy",
            "ids",
            "bidirectional",
            "idastar-pdb",
            "astar-misplaced",
            "bfs-hash",
            "table",
            "bfs-cantor",
            "astar-conflict",
            "dfs",
            "idastar-conflict",
            "idastar-pdb-large",
            "ucs",
            "beam",
            "bae",
        ];
        let mut used = [0; COLOURS];
        let pen = |name: &str| {
            let number = KNOWN.iter().position(|&known| known == name);
            let colour =
                number.map_or_else(|| xxh3_64(name.as_bytes()), |number| number as u64) % COLOURS as u64;
            used[colour as usize] += 1;
            Self { colour: colour as usize, dash: (used[colour as usize] - 1) % DASHES }
        };
        names.map(pen).collect()
    }

    /// For a line that lies exactly on another, which then shows through.
    pub fn dashed(self) -> Self {
        Self { dash: self.dash.max(1), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub title: &'static str,
    pub logarithmic: bool,
    pub label: fn(f64) -> String,
    /// The power of ten of the smallest step between ticks.
    pub finest: i32,
}

impl Axis {
    fn caption(self) -> String {
        format!("{}{}", self.title, if self.logarithmic { " (log scale)" } else { "" })
    }
}

/// An axis laid between two pixels, with round ends.
struct Scale {
    axis: Axis,
    /// In powers of ten on a logarithmic axis.
    ticks: Vec<f64>,
    pixels: (f64, f64),
}

impl Scale {
    fn new(axis: Axis, values: impl Iterator<Item = f64>, pixels: (f64, f64), most_ticks: f64) -> Self {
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

    fn place(&self, value: f64) -> f64 {
        let value = if self.axis.logarithmic { value.log10() } else { value };
        let share = (value - self.ticks[0]) / (self.ticks[self.ticks.len() - 1] - self.ticks[0]);
        round(self.pixels.0 + share * (self.pixels.1 - self.pixels.0))
    }

    fn labels(&self) -> impl Iterator<Item = (f64, String)> {
        let values =
            self.ticks.iter().map(|&tick| if self.axis.logarithmic { 10f64.powf(tick) } else { tick });
        values.map(|value| (self.place(value), (self.axis.label)(value)))
    }

    fn draw_below(&self, bottom: f64) -> Markup {
        html! {
            @for (x, label) in self.labels() {
                line.grid x1=(x) x2=(x) y1=(TOP) y2=(bottom) {}
                text.tick x=(x) y=(bottom + 17.0) text-anchor="middle" { (label) }
            }
            text.tick x=(f64::midpoint(self.pixels.0, self.pixels.1)) y=(bottom + 36.0) text-anchor="middle" { (self.axis.caption()) }
        }
    }
}

fn round(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

impl<T> Series<T> {
    fn class(&self) -> String {
        format!("c{} d{}", self.pen.colour, self.pen.dash)
    }

    fn label(&self) -> String {
        format!("{:.LONGEST_LABEL$}", self.name)
    }

    fn widest_label(all: &[Self]) -> f64 {
        round(
            LETTER
                * all.iter().map(|series| series.label().chars().count()).max().unwrap_or(0).max(10) as f64,
        )
    }
}

impl Chart {
    /// The chart for a page that has [`STYLE`].
    pub fn inline(&self) -> Markup {
        self.svg(&html! {})
    }

    /// The chart on its own, on white, for slides and papers.
    pub fn file(&self) -> String {
        self.svg(&html! { style { (PreEscaped(STYLE)) } rect width="100%" height="100%" fill="#fff" {} })
            .into_string()
            + "\n"
    }

    fn svg(&self, backdrop: &Markup) -> Markup {
        let (labels, (bottom, plot)) = match &self.plot {
            Plot::Lines(y, lines) => (Series::widest_label(lines), self.lines(*y, lines)),
            Plot::Boxes(boxes) => (Series::widest_label(boxes), self.boxes(boxes)),
        };
        html! {
            svg.chart xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH + labels) " " (bottom + 46.0) } role="img" aria-label=(self.title) {
                (backdrop)
                text.title x="6" y="20" { (self.title) }
                (plot)
            }
        }
    }

    /// Lines are named at their ends, so that nobody has to match colours.
    fn lines(&self, y: Axis, lines: &[Series<Vec<Point>>]) -> (f64, Markup) {
        let bottom = TOP + LINE_PLOT_HEIGHT.max(LABEL * lines.len() as f64);
        let (left, right) = (68.0, WIDTH - 50.0);
        let points = || lines.iter().flat_map(|line| &line.data);
        let xs = Scale::new(
            self.x,
            points().map(|point| point.0),
            (left, right),
            if self.x.logarithmic { 6.0 } else { 9.0 },
        );
        let ys = Scale::new(y, points().map(|point| point.1), (bottom, TOP), 10.0);
        let ends: Vec<_> = lines.iter().map(|line| line.data[line.data.len() - 1]).collect();
        // Lines that end equally high are named from left to right.
        let heights = spread_out(
            &ends.iter().map(|&(x, y)| ys.place(y) + xs.place(x) * 1e-4).collect::<Vec<_>>(),
            bottom,
        );
        let plot = html! {
            (xs.draw_below(bottom))
            text.tick transform={ "translate(14 " (f64::midpoint(TOP, bottom)) ") rotate(-90)" } text-anchor="middle" { (y.caption()) }
            @for (y, label) in ys.labels() {
                line.grid x1=(left) x2=(right) y1=(y) y2=(y) {}
                text.tick x=(left - 6.0) y=(round(y + 4.0)) text-anchor="end" { (label) }
            }
            @for ((line, end), height) in lines.iter().zip(ends).zip(heights) {
                @let points: Vec<_> = line.data.iter().map(|&(x, y)| format!("{},{}", xs.place(x), ys.place(y))).collect();
                g class=(line.class()) {
                    polyline points=(points.join(" ")) {}
                    circle cx=(xs.place(end.0)) cy=(ys.place(end.1)) r=(if points.len() > 1 { 2.5 } else { 4.0 }) {}
                    path.leader d={ "M" (xs.place(end.0)) " " (ys.place(end.1)) "H" (right) "L" (right + 18.0) " " (height) } {}
                    polyline points={ (right + 18.0) "," (height) " " (right + 40.0) "," (height) } {}
                    text x=(right + 44.0) y=(round(height + 4.0)) { (line.label()) }
                }
            }
        };
        (bottom, plot)
    }

    fn boxes(&self, boxes: &[Series<[f64; 5]>]) -> (f64, Markup) {
        let (left, bottom) = (16.0 + Series::widest_label(boxes), TOP + ROW * boxes.len() as f64);
        let xs =
            Scale::new(self.x, boxes.iter().flat_map(|series| series.data), (left, left + WIDTH - 42.0), 7.0);
        let plot = html! {
            (xs.draw_below(bottom))
            @for (row, series) in boxes.iter().enumerate() {
                @let y = TOP + ROW * (row as f64 + 0.5);
                @let [least, lower, median, upper, most] = series.data.map(|value| xs.place(value));
                g class=(series.class()) {
                    text x=(left - 8.0) y=(y + 4.0) text-anchor="end" { (series.label()) }
                    line.whisker x1=(least) x2=(most) y1=(y) y2=(y) {}
                    rect x=(lower) width=(round(upper - lower).max(1.0)) y=(y - 6.0) height="12" rx="2" {}
                    line.median x1=(median) x2=(median) y1=(y - 8.0) y2=(y + 8.0) {}
                }
            }
        };
        (bottom, plot)
    }
}

/// Moves labels apart, in their order, until none overlaps another or hangs below `bottom`.
fn spread_out(wanted: &[f64], bottom: f64) -> Vec<f64> {
    let mut order: Vec<_> = (0..wanted.len()).collect();
    order.sort_by(|&a, &b| wanted[a].total_cmp(&wanted[b]));
    let (mut heights, mut highest) = (wanted.to_vec(), TOP);
    for (place, &label) in order.iter().enumerate() {
        let room_below = LABEL * (order.len() - 1 - place) as f64;
        heights[label] = round(wanted[label].max(highest).min(bottom - room_below));
        highest = heights[label] + LABEL;
    }
    heights
}
