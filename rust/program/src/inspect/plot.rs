//! Draws a program's use of memory over time as an SVG picture.

use ttflat_catalog::Binary;
use ttflat_support::{Result, printable};

use super::labels::shortened;
use super::memory::{Peak, memory_of};
use super::selection::{Selector, select_one};
use crate::model::memory::{Breakdown, Footprint, Purpose, byte_size};
use crate::model::{Dataflow, dataflows};

const WIDTH: f64 = 760.0;
/// `LEFT` and `RIGHT` are the edges of the area in which the curve is drawn.
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 24.0;
const CHART_HEIGHT: f64 = 170.0;
/// The height of a chart, including the title and the legend above it and the labels below it.
const PANEL_HEIGHT: f64 = CHART_HEIGHT + 104.0;
const TITLE_HEIGHT: f64 = 34.0;
/// The curve is a staircase with at most this many steps. If a program has more operations, each
/// step covers several of them and shows their highest memory use.
const MAX_STEPS: usize = 660;

const TEXT_COLOR: &str = "#24292f";
const AXIS_COLOR: &str = "#57606a";
const CAPACITY_COLOR: &str = "#c0392b";
/// The name and the color of each [`Purpose`], from the bottom of a chart to its top.
const LAYERS: [(&str, &str); 3] =
    [("inputs", "#8cc084"), ("cached results", "#f0b95e"), ("activations", "#5b93d3")];

/// Returns an SVG plot of the memory that a program's live tensors take over time, in DRAM and in
/// the L1 of the fullest core. `program` defaults to the first public program, and `free_inputs` is
/// as in [`memory_by_name`](super::memory_by_name).
pub fn memory_plot(
    binary: &Binary,
    program: Option<Selector>,
    free_inputs: bool,
) -> Result<String> {
    let flows = dataflows(binary)?;
    let programs: Vec<_> = flows.iter().map(|flow| flow.program).collect();
    let index = select_one(&programs, program)?.index;
    let flow = &flows[index];
    let report = memory_of(binary, &flows, free_inputs)?.swap_remove(index);

    let mut charts = Vec::new();
    if report.dram.peak > 0 || report.l1.peak == 0 {
        charts.push(Chart::new(
            "DRAM",
            &report.dram,
            |footprint| footprint.bytes,
            report.dram.capacity,
        ));
    }
    if report.l1.peak > 0 {
        charts.push(match report.l1.fullest_core.map(|core| core.capacity) {
            None => Chart::new("L1", &report.l1, |footprint| footprint.bytes, None),
            capacity => {
                Chart::new("L1, fullest core", &report.l1, |footprint| footprint.per_bank, capacity)
            }
        });
    }

    let height = TITLE_HEIGHT + PANEL_HEIGHT * charts.len() as f64;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
         font-size=\"12\">\n<rect width=\"{WIDTH}\" height=\"{height}\" fill=\"white\"/>\n"
    );
    let mut title = format!("Live tensors of {}", shortened(report.program));
    if report.unknown_operations > 0 {
        title += &format!(" ({} operations not parsed)", report.unknown_operations);
    }
    svg += &text(
        LEFT,
        24.0,
        &title,
        &format!("fill=\"{TEXT_COLOR}\" font-size=\"15\" font-weight=\"bold\""),
    );
    for (position, chart) in charts.iter().enumerate() {
        svg += &chart.draw(flow, TITLE_HEIGHT + PANEL_HEIGHT * position as f64 + 54.0);
    }
    Ok(svg + "</svg>\n")
}

/// Returns a `<text>` element, with `content` escaped so that it cannot add markup.
fn text(x: f64, y: f64, content: &str, style: &str) -> String {
    let content = printable(content).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let content = content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{content}</text>\n")
}

fn horizontal_line(y: f64, style: &str) -> String {
    format!("<path d=\"M{LEFT} {y:.1}H{RIGHT}\" {style}/>\n")
}

/// The chart for one kind of memory, DRAM or L1.
struct Chart {
    name: &'static str,
    /// The bytes that are live during each operation, for each purpose.
    values: Vec<[u64; 3]>,
    at_peak: [u64; 3],
    peak: u64,
    peak_operation: Option<usize>,
    capacity: Option<u64>,
}

impl Chart {
    fn new(
        name: &'static str,
        report: &Peak<'_>,
        figure: fn(&Footprint) -> u64,
        capacity: Option<u64>,
    ) -> Self {
        let (peak, peak_operation) = report.usage.peak(figure);
        let layers =
            |breakdown: &Breakdown| Purpose::ALL.map(|purpose| figure(&breakdown[purpose]));
        let mut values: Vec<_> = report.usage.operations.iter().map(layers).collect();
        if values.is_empty() {
            values.push(layers(&report.usage.start));
        }
        let at_peak = layers(report.usage.at(peak_operation));
        Self { name, values, at_peak, peak, peak_operation, capacity }
    }

    fn heading(&self, flow: &Dataflow<'_>) -> String {
        let mut heading = format!("{}: peak {}", self.name, byte_size(self.peak));
        if let Some(capacity) = self.capacity {
            let share = 100.0 * self.peak as f64 / capacity as f64;
            heading += &format!(" of {} ({share:.1}%)", byte_size(capacity));
        }
        match self.peak_operation {
            Some(index) => {
                let name = shortened(flow.operations[index].name.unwrap_or("?"));
                format!("{heading}, at operation {index}, {name}")
            }
            None => heading + ", at the start",
        }
    }

    /// A line that names each color, with its part of the peak.
    fn legend(&self, y: f64) -> String {
        let mut svg = String::new();
        for (position, ((name, color), bytes)) in LAYERS.into_iter().zip(self.at_peak).enumerate() {
            let x = LEFT + 200.0 * position as f64;
            svg += &format!("<path d=\"M{x} {y}v-10h10v10z\" fill=\"{color}\"/>\n");
            let label = format!("{name} {}", byte_size(bytes));
            svg += &text(x + 15.0, y, &label, &format!("fill=\"{AXIS_COLOR}\""));
        }
        svg
    }

    /// `top` is the upper edge of the area in which the curve is drawn.
    fn draw(&self, flow: &Dataflow<'_>, top: f64) -> String {
        // A capacity far above the peak would flatten the curve, so such a capacity is not drawn as
        // a line. The chart's title still states it.
        let limit = self.capacity.filter(|&capacity| capacity / 3 <= self.peak);
        let highest = (self.peak.max(limit.unwrap_or(0)).max(1024)) as f64 * 1.08;
        let bottom = top + CHART_HEIGHT;
        let y_of = |bytes: u64| bottom - CHART_HEIGHT * bytes as f64 / highest;
        let x_of = |operation: f64| LEFT + (RIGHT - LEFT) * operation / self.values.len() as f64;
        let faint = |anchor: &str| format!("fill=\"{AXIS_COLOR}\" text-anchor=\"{anchor}\"");

        let mut svg =
            text(LEFT, top - 32.0, &self.heading(flow), &format!("fill=\"{TEXT_COLOR}\""));
        svg += &self.legend(top - 12.0);
        let byte_step = ((highest / 5.0) as u64).next_power_of_two();
        for bytes in (0..=highest as u64 / byte_step).map(|tick| tick * byte_step) {
            svg += &horizontal_line(y_of(bytes), "stroke=\"#d8dee4\"");
            let label =
                if bytes == 0 { "0".to_owned() } else { byte_size(bytes).replace(".0 ", " ") };
            svg += &text(LEFT - 8.0, y_of(bytes) + 4.0, &label, &faint("end"));
        }
        for operation in (0..self.values.len()).step_by(round_step(self.values.len())) {
            let x = x_of(operation as f64 + 0.5);
            svg += &format!("<path d=\"M{x:.1} {bottom}v4\" stroke=\"{AXIS_COLOR}\"/>\n");
            svg += &text(x, bottom + 17.0, &operation.to_string(), &faint("middle"));
        }
        svg += &text((LEFT + RIGHT) / 2.0, bottom + 36.0, "operation", &faint("middle"));

        // Each layer is drawn from the axis up, and the layers below it then cover their part.
        for (layer, (_, color)) in LAYERS.iter().enumerate().rev() {
            let mut outline = format!("M{LEFT} {bottom}");
            let mut drawn = 0;
            for step in self.values.chunks(self.values.len().div_ceil(MAX_STEPS)) {
                drawn += step.len();
                let fullest = step.iter().max_by_key(|layers| sum(&layers[..])).unwrap_or(&[0; 3]);
                outline +=
                    &format!("V{:.1}H{:.1}", y_of(sum(&fullest[..=layer])), x_of(drawn as f64));
            }
            svg += &format!("<path d=\"{outline}V{bottom}Z\" fill=\"{color}\"/>\n");
        }
        if let Some(limit) = limit {
            let style = format!("stroke=\"{CAPACITY_COLOR}\" stroke-dasharray=\"6 4\"");
            svg += &horizontal_line(y_of(limit), &style);
            svg += &text(
                LEFT + 4.0,
                y_of(limit) - 5.0,
                "capacity",
                &format!("fill=\"{CAPACITY_COLOR}\""),
            );
        }
        let x = self.peak_operation.map_or(LEFT, |index| x_of(index as f64 + 0.5));
        let y = y_of(self.peak);
        svg + &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\" fill=\"{TEXT_COLOR}\"/>\n")
    }
}

fn sum(bytes: &[u64]) -> u64 {
    bytes.iter().copied().fold(0, u64::saturating_add)
}

/// The distance between ticks: the smallest of 1, 2, 5, 10, 20 and so on that divides `count` into
/// at most 10 parts.
fn round_step(count: usize) -> usize {
    let power = 10_usize.pow((count / 10).max(1).ilog10());
    let mut steps = [1, 2, 5].map(|factor| factor * power).into_iter();
    steps.find(|step| step * 10 >= count).unwrap_or(10 * power)
}
