//! Numbers as people read and write them.

/// About three significant figures, and two below 1.
pub fn figures(value: f64) -> String {
    match value {
        1e-9..0.0995 => format!("{value:.0$}", (1.0 - value.log10().floor()) as usize),
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => count(value.round() as u64),
    }
}

/// With its thousands set apart.
pub fn count(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A number of things, such as `1 instance` or `1,000 instances`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// The value in the largest of `units`, each a thousand times the one before, that it fills.
fn scaled<'a>(value: f64, units: &[&'a str]) -> (f64, &'a str) {
    let larger = |(value, unit): (f64, &'a str), &next| {
        if value >= 999.5 { (value / 1000.0, next) } else { (value, unit) }
    };
    units[1..].iter().fold((value, units[0]), larger)
}

const TIME_UNITS: [&str; 4] = ["ns", "µs", "ms", "s"];

pub fn time(nanoseconds: f64) -> String {
    match scaled(nanoseconds, &TIME_UNITS) {
        (value, "ns") => format!("{value:.0} ns"),
        (value, unit) => format!("{} {unit}", figures(value)),
    }
}

/// A round time, for an axis.
pub fn time_tick(nanoseconds: f64) -> String {
    let (value, unit) = scaled(nanoseconds, &TIME_UNITS);
    format!("{value:.0} {unit}")
}

/// A round count, for an axis.
pub fn count_tick(number: f64) -> String {
    let (value, unit) = scaled(number, &["", "k", "M", "G", "T"]);
    format!("{}{unit}", (value * 100.0).round() / 100.0)
}

/// Reads a whole number that may be written as `22.0` or `1e6`.
pub fn whole_number(text: &str) -> Option<u64> {
    text.parse()
        .ok()
        .filter(|number: &f64| *number >= 0.0 && number.fract() == 0.0)
        .map(|number| number as u64)
}

/// Reads a count that may have its thousands set off, as in `1,234` or `1.234.567`.
pub fn read_count(text: &str) -> Option<u64> {
    if let Some(number) = whole_number(text) {
        return Some(number);
    }
    let groups: Vec<_> = text.split([',', '.', ' ', '_', '\'', '\u{a0}', '\u{202f}']).collect();
    if groups[1..].iter().all(|group| group.len() == 3) { groups.concat().parse().ok() } else { None }
}

/// Reads a number that may have a decimal comma. `1,234` could be read in two ways, and so is not read.
pub fn read_decimal(text: &str) -> Option<f64> {
    match text.split_once(',') {
        Some((whole, fraction)) if fraction.len() == 3 && whole != "0" => None,
        Some((whole, fraction)) => format!("{whole}.{fraction}").parse().ok(),
        None => text.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_as_spreadsheets_write_them() {
        assert_eq!(["1234", "1,234", "1.234", "1 234", "1.234e3"].map(read_count), [Some(1234); 5]);
        assert_eq!(["1,23", "-1", "NaN"].map(read_count), [None; 3]);
        assert_eq!(["0.125", "0,125", "1,25e-1"].map(read_decimal), [Some(0.125); 3]);
        assert_eq!(["1,234", "1,2,3", "fast"].map(read_decimal), [None; 3]);
    }

    #[test]
    fn times_keep_three_figures() {
        let times = [57.0, 999.7, 12_345.0, 99_960.0, 2.5e9, 4e12].map(time);
        assert_eq!(times, ["57 ns", "1.00 µs", "12.3 µs", "100 µs", "2.50 s", "4,000 s"]);
        assert_eq!([0.0, 50.0, 2500.0, 1e6].map(count_tick), ["0", "50", "2.5k", "1M"]);
    }
}
