//! Drawing charts as SVG. Colours come from a style sheet, so that one drawing suits light and dark.

use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use super::axis::{Axis, Scale, round};
use super::pen::Pen;

pub const STYLE: &str = include_str!("chart.css");

/// Of the plot with its axes. The labels of series come on top.
const WIDTH: f64 = 400.0;
const TOP: f64 = 56.0;
const LINE_PLOT_HEIGHT: f64 = 240.0;
/// The height of a label, and of a row of the box plot.
const LABEL: f64 = 15.0;
const ROW: f64 = 24.0;
/// The width of a letter in a wide font.
const LETTER: f64 = 8.0;
const CAPTION_LETTER: f64 = 6.6;
const LONGEST_LABEL: usize = 28;

pub struct Chart {
    /// The file's name.
    pub name: &'static str,
    pub title: String,
    /// What it was measured on, so that it can be shown on its own.
    pub caption: String,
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
    /// Follows the name, however long that is.
    pub remark: String,
    pub pen: Pen,
    pub data: T,
}

impl<T> Series<T> {
    fn label(&self) -> String {
        // Long names often differ only at their ends.
        let letters: Vec<_> = self.name.chars().collect();
        if letters.len() <= LONGEST_LABEL {
            return format!("{}{}", self.name, self.remark);
        }
        let (head, tail) = (&letters[..LONGEST_LABEL / 2], &letters[letters.len() + 1 - LONGEST_LABEL / 2..]);
        format!("{}…{}{}", String::from_iter(head), String::from_iter(tail), self.remark)
    }

    fn widest_label(all: &[Self]) -> f64 {
        round(LETTER * all.iter().map(|series| series.label().width()).max().unwrap_or(0).max(10) as f64)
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
        let width = round((WIDTH + labels).max(CAPTION_LETTER * self.caption.width() as f64));
        html! {
            svg.chart xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (bottom + 46.0) } role="img" aria-label=(self.title) {
                (backdrop)
                text.title x="6" y="20" { (self.title) }
                text.tick x="6" y="37" { (self.caption) }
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
            (xs.draw_below(TOP, bottom))
            text.tick transform={ "translate(14 " (f64::midpoint(TOP, bottom)) ") rotate(-90)" } text-anchor="middle" { (y.caption()) }
            @for (y, label) in ys.labels() {
                line.grid x1=(left) x2=(right) y1=(y) y2=(y) {}
                text.tick x=(left - 6.0) y=(round(y + 4.0)) text-anchor="end" { (label) }
            }
            @for ((line, end), height) in lines.iter().zip(ends).zip(heights) {
                @let points: Vec<_> = line.data.iter().map(|&(x, y)| format!("{},{}", xs.place(x), ys.place(y))).collect();
                g class=(line.pen.class()) {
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
            (xs.draw_below(TOP, bottom))
            @for (row, series) in boxes.iter().enumerate() {
                @let y = TOP + ROW * (row as f64 + 0.5);
                @let [least, lower, median, upper, most] = series.data.map(|value| xs.place(value));
                g class=(series.pen.class()) {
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
