//! The population over time.

use super::{ALIVE, Canvas, LETTER, LINE};

pub const SIZE: [u32; 2] = [800, 450];
const PADDING: i64 = 12;

/// A round distance between ticks, of which there are then at most seven.
fn tick_gap(span: f64) -> f64 {
    let power = 10f64.powf((span / 6.0).max(1.0).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|gap| span / gap <= 6.0)
        .unwrap_or(10.0 * power)
}

fn label(value: f64) -> String {
    if value < 1e9 {
        return format!("{value:.0}");
    }
    let text = format!("{value:.6e}");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    format!("{}e{exponent}", digits.trim_end_matches('0').trim_end_matches('.'))
}

/// `samples` are generations in order, with their populations. There is at least one.
pub fn draw(canvas: &mut dyn Canvas, name: Option<&str>, samples: &[[f64; 2]]) {
    let (first, last) = (samples[0][0], samples[samples.len() - 1][0]);
    let highest = samples.iter().map(|sample| sample[1]).fold(1.0, f64::max);
    let (span, gap) = ((last - first).max(1.0), tick_gap(highest));
    let ceiling = (highest / gap).ceil() * gap;
    let ticks = |from: f64, to: f64, gap: f64| {
        (0..8)
            .map(move |tick| ((from / gap).ceil() + f64::from(tick)) * gap)
            .filter(move |&tick| tick <= to)
    };
    let width_of = |text: &str| text.chars().count() as i64 * LETTER[0];

    let widest = ticks(0.0, ceiling, gap).map(|tick| width_of(&label(tick))).max().unwrap_or(0);
    let (left, top) = (2 * PADDING + widest, 2 * PADDING + LETTER[1]);
    let (right, bottom) =
        (i64::from(SIZE[0]) - 3 * PADDING, i64::from(SIZE[1]) - 2 * (PADDING + LETTER[1]));
    let x = |generation: f64| {
        left + ((generation - first) / span * (right - left) as f64).round() as i64
    };
    let y =
        |population: f64| bottom - (population / ceiling * (bottom - top) as f64).round() as i64;

    canvas.text(
        [left, PADDING],
        &name.map_or("Population".into(), |name| format!("Population of {name}")),
    );
    canvas.text(
        [(left + right - width_of("Generation")) / 2, bottom + PADDING + LETTER[1]],
        "Generation",
    );
    for tick in ticks(0.0, ceiling, gap) {
        canvas.fill([left, y(tick), right - left + 1, 1], LINE);
        canvas.text(
            [left - PADDING / 2 - width_of(&label(tick)), y(tick) - LETTER[1] / 2],
            &label(tick),
        );
    }
    for tick in ticks(first, first + span, tick_gap(span)) {
        canvas.fill([x(tick), top, 1, bottom - top + 1], LINE);
        canvas.text([x(tick) - width_of(&label(tick)) / 2, bottom + PADDING / 2], &label(tick));
    }
    let mut points: Vec<_> =
        samples.iter().map(|&[generation, population]| [x(generation), y(population)]).collect();
    points.dedup();
    canvas.polyline(&points, ALIVE);
}
