//! The rows of `bench` for a GPU, and the sweep of its tuning.

use life_core::{Board, Document, Engine, Grid, Settings, Universe};
use life_gpu::{Gpu, Tuning};
use serde_json::json;

use super::{Bench, best_of, time};
use crate::process::failure::{Cause, Failure, Outcome};
use crate::terminal::report;

/// The rule, and whether the board is a torus.
const ROWS: [(&str, bool); 4] =
    [("B3/S23", false), ("B3/S23", true), ("B3678/S34678", false), ("345/2/4", false)];

/// A time that the CPU has had a part in would mislead.
fn check_engine(universe: &dyn Universe) -> Outcome {
    let refusal = || {
        Failure::new(Cause::Failed, "the GPU cannot run this board")
            .help("--quick takes a smaller one")
    };
    (universe.engine() == Engine::Gpu).then_some(()).ok_or_else(refusal)
}

impl Bench {
    pub(super) fn time_gpu(&self, gpu: &Gpu) -> Outcome {
        // A sweep has many rows, and a software adapter is thousands of times slower than a card.
        let (side, generations) = match (gpu.is_software(), self.quick || self.sweep) {
            (false, false) => (65_536, 1024),
            (false, true) => (32_768, 480),
            (true, false) => (2048, 64),
            (true, true) => (512, 16),
        };
        let kind = if gpu.is_software() { ", a software adapter" } else { "" };
        let object = json!({ "adapter": gpu.name(), "software": gpu.is_software() });
        self.print(&object, &format!("{}{kind}", gpu.name()))?;
        let mut fastest = None::<(f64, Tuning)>;
        for &(rule, wraps) in if self.sweep { &ROWS[..1] } else { &ROWS } {
            let mut grid = Grid::for_board(if wraps {
                Board::torus(side, side)
            } else {
                Board::bounded(side, side)
            }?)?;
            grid.randomize(0.5, 0);
            let mut document = Document::from(grid);
            document.set_automaton(rule.parse()?)?;
            if !self.sweep {
                self.gpu_row(gpu, &document, generations, None)?;
            }
            for tuning in Tuning::candidates().into_iter().filter(|_| self.sweep) {
                let seconds = self.gpu_row(
                    &gpu.clone().with_tuning(tuning),
                    &document,
                    generations,
                    Some(tuning),
                )?;
                fastest = fastest.filter(|(best, _)| *best < seconds).or(Some((seconds, tuning)));
            }
        }
        fastest.inspect(|(_, tuning)| report::note(&format!("the fastest is {tuning:?}")));
        Ok(())
    }

    /// The upload is not timed. The fingerprints and the backups of a real run are.
    fn gpu_row(
        &self,
        gpu: &Gpu,
        document: &Document,
        generations: u64,
        tuning: Option<Tuning>,
    ) -> Outcome<f64> {
        let mut universe =
            gpu.start(document, &Settings::new(), |warning| report::warning(warning.message()))?;
        universe.advance(1)?;
        let seconds = best_of(3, || {
            check_engine(&*universe)?;
            let (seconds, outcome) = time(|| universe.advance(generations));
            outcome?;
            check_engine(&*universe).map(|()| seconds)
        })?;
        let cells = document.board().bounds().map_or(0.0, |board| board.area().to_f64());
        let (workload, speed) = (
            format!("{} {}", document.board(), document.automaton()),
            cells * generations as f64 / seconds,
        );
        let tuning = tuning.map(|tuning| tuning.to_string());
        self.print(
            &json!({
                "engine": "gpu", "workload": workload, "generations": generations.to_string(), "threads": 1,
                "seconds": seconds, "cells_per_second": speed, "tuning": tuning,
            }),
            format!("gpu       {workload:<30}{:8.1} Gcell/s  {}", speed / 1e9, tuning.unwrap_or_default()).trim_end(),
        )?;
        Ok(seconds)
    }
}
