//! Compile time against run time, for skelp's levels and its peers, on the same modules.

use std::path::Path;

use anyhow::{Result, ensure};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::table::Table;
use super::{Bench, Modules, geometric_mean};
use crate::process::keep_to_cores;
use crate::toolchain::BackEnd;

const OURS: RGBColor = RGBColor(0x1f, 0x5f, 0xbf);
const THEIRS: RGBColor = RGBColor(0x70, 0x70, 0x70);
const GRID: RGBColor = RGBColor(0xe6, 0xe6, 0xe6);

const TICKS: [f64; 11] = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0];

/// Times are geometric means, over the base's.
struct Point {
    label: String,
    is_ours: bool,
    compile_time: f64,
    run_time: f64,
}

impl Bench<'_> {
    pub fn plot(&self, modules: &Modules) -> Result<()> {
        keep_to_cores(1)?;
        let mut tools: Vec<_> = ["-O0", "-O1", "-O2"].iter().map(|&level| (self.tool.with([level]), true)).collect();
        tools.extend(["-O0", "-O1"].iter().map(|&level| (self.base.with([level]), false)));
        for peer in &self.arguments.peers {
            tools.push((BackEnd::new(peer)?, false));
        }
        let references = modules.iter().map(|(name, input)| self.program(&self.base, input, &format!("base-{name}")));
        let references = references.collect::<Result<Vec<_>>>()?;

        let base = format!("{} -O{}", self.base, self.flavor.level);
        let mut points = vec![Point { label: base.clone(), is_ours: false, compile_time: 1.0, run_time: 1.0 }];
        let mut table = Table::new("command", &[("programs", 0), ("compile time", 4), ("run time", 3)]);
        for (tool, is_ours) in tools {
            table.row(&tool.to_string(), || {
                let (mut compile_times, mut run_times) = (Vec::new(), Vec::new());
                for ((_, input), reference) in modules.iter().zip(&references) {
                    // A peer is measured on the programs that it can compile.
                    let program = match self.program(&tool, input, "tool") {
                        Err(_) if !is_ours => continue,
                        program => program?,
                    };
                    let [own, base] = self.compare([&tool, &self.base], input)?;
                    compile_times.push(own.seconds / base.seconds);
                    let [own, base] = self.race([&program, reference])?;
                    run_times.push(own / base);
                }
                ensure!(!run_times.is_empty(), "it compiles none of the programs");
                let label = match run_times.len() {
                    count if count < modules.len() => format!("{tool} ({count} of {} programs)", modules.len()),
                    _ => tool.to_string(),
                };
                let [compile_time, run_time] = [&compile_times, &run_times].map(|times| geometric_mean(times));
                points.push(Point { label, is_ours, compile_time, run_time });
                Ok([run_times.len() as f64, compile_time, run_time])
            });
        }
        draw(&points, &base, &self.arguments.output)?;
        table.finish()
    }
}

fn draw(points: &[Point], base: &str, path: &Path) -> Result<()> {
    let least = |time: fn(&Point) -> f64| points.iter().map(time).fold(1.0, f64::min);
    let most = |time: fn(&Point) -> f64| points.iter().map(time).fold(1.0, f64::max);
    let across = least(|point| point.compile_time) / 2.0..most(|point| point.compile_time) * 2.0;
    let ticks = TICKS.into_iter().filter(|tick| across.contains(tick)).collect();
    let up = least(|point| point.run_time) - 0.15..most(|point| point.run_time) + 0.15;

    let canvas = SVGBackend::new(path, (760, 460)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas);
    let mut chart = chart
        .margin(16)
        .set_left_and_bottom_label_area_size(56)
        .build_cartesian_2d(across.log_scale().with_key_points(ticks), up)?;
    let font = || ("sans-serif", 17).into_font();
    (chart.configure_mesh().bold_line_style(GRID).max_light_lines(0))
        .label_style(font())
        .x_desc(format!("Compile time, as a multiple of that of {base}"))
        .y_desc("Run time of the code, likewise")
        .x_label_formatter(&|time| format!("{time}"))
        .draw()?;
    chart.draw_series(points.iter().enumerate().map(|(index, point)| {
        let color = if point.is_ours { OURS } else { THEIRS };
        // Neighbouring levels lie close together, so their labels take turns below and above.
        let (offset, side) = if index % 3 == 0 { (9, VPos::Top) } else { (-9, VPos::Bottom) };
        let style = font().color(&color).pos(Pos::new(HPos::Center, side));
        EmptyElement::at((point.compile_time, point.run_time))
            + Circle::new((0, 0), 5, color.filled())
            + Text::new(point.label.clone(), (0, offset), style)
    }))?;
    Ok(canvas.present()?)
}
