//! Writes the shader for a rule, from the frame in `step.wgsl`.
//!
//! A thread keeps a block of cells in registers, a bit each, for all generations of a launch. A *team*
//! of threads, a subgroup or a workgroup, is stacked into a *tile*, and in each generation its threads
//! pass each other their top and bottom rows. Nothing comes from outside the tile, so its rim goes wrong,
//! a cell further each generation. Tiles overlap by that *halo*, and store only what lies within it.
//!
//! ```text
//!        16  32×(words−1)  16
//!       ┌───┬─────────────┬───┐
//!       │   ├─────────────┤   │ thread 0, whose first rows are halo
//!       │   │   stored    │   │ thread 1
//!       │   ├─────────────┤   │ …
//!       └───┴─────────────┴───┘
//! ```
//!
//! Each word is a variable of its own and all loops over them are written out, since an array would
//! not be sure to stay in registers.

use life_core::backend::Task;

use crate::circuit::{self, Gates};
use crate::tuning::Tuning;

/// The variable for one word of a thread's block.
fn cells(layer: u32, row: u32, word: u32) -> String {
    format!("c{layer}_{row}_{word}")
}

struct Writer<'a> {
    task: &'a Task,
    tuning: Tuning,
    layers: u32,
}

pub(crate) fn source(task: &Task, tuning: Tuning) -> String {
    let writer = Writer { task, tuning, layers: task.layer_count() as u32 };
    let Tuning { generations, words, rows, workgroup, subgroups } = tuning;
    let constants = format!(
        "const WORDS = {words}; const ROWS = {rows}; const LAYERS = {}; const HALO_ROWS = {generations};
         const WORKGROUP = {workgroup}; const IS_TORUS = {};",
        writer.layers,
        task.is_torus()
    );
    let (builtins, team) = match subgroups {
        true => (
            "@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) team_size: u32,
             @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32",
            "let team = group.x * subgroups + subgroup; let teams = groups.x * subgroups;",
        ),
        false => (
            "@builtin(local_invocation_index) lane: u32",
            "let team = group.x; let teams = groups.x; let team_size = u32(WORKGROUP);",
        ),
    };
    let gather = |layer, row, word| {
        format!("{} = gathered[{}];", cells(layer, row, word), (layer * rows + row) * words + word)
    };
    let mask = |layer, row, word| {
        format!(
            "{} &= column_mask(x + {}) & row_mask(y + {row});",
            cells(layer, row, word),
            32 * word
        )
    };
    let parts = [
        ("$CONSTANTS$", constants),
        ("$RULES$", writer.rules()),
        ("$BUILTINS$", builtins.into()),
        ("$TEAM$", team.into()),
        (
            "$DECLARE$",
            writer
                .for_each_word(|layer, row, word| format!("var {}: u32;", cells(layer, row, word))),
        ),
        ("$LOAD$", writer.for_each_word(|layer, row, word| writer.load(layer, row, word))),
        ("$GATHER$", writer.for_each_word(gather)),
        ("$STEP$", writer.step()),
        ("$MASK$", writer.for_each_word(mask)),
        ("$STORE$", writer.store()),
    ];
    parts.iter().fold(include_str!("step.wgsl").into(), |source: String, (mark, code)| {
        source.replace(mark, code)
    })
}

impl Writer<'_> {
    fn for_each_word(&self, line: impl Fn(u32, u32, u32) -> String) -> String {
        let Tuning { words, rows, .. } = self.tuning;
        let place = |at| line(at / (rows * words), at / words % rows, at % words) + "\n";
        (0..self.layers * rows * words).map(place).collect()
    }

    /// The function `lives`. Where the background flashes, it picks one of two circuits.
    fn rules(&self) -> String {
        let [even, odd] = [false, true].map(|is_odd| circuit::rule(self.task, is_odd, "lives"));
        if even == odd {
            return even;
        }
        circuit::rule(self.task, false, "lives_even") + &circuit::rule(self.task, true, "lives_odd")
    }

    /// A block lies half a word to the left of the board's words.
    fn load(&self, layer: u32, row: u32, word: u32) -> String {
        let stored = |column: i64| {
            format!("own[first + {layer} * layer_words + ({column}) * slab.rows + {row}]")
        };
        let (left, right) = (stored(i64::from(word) - 1), stored(word.into()));
        format!("{} = ({left} >> 16u) | ({right} << 16u);", cells(layer, row, word))
    }

    fn store(&self) -> String {
        let Tuning { words, rows, subgroups, .. } = self.tuning;
        let mut code = String::new();
        for (word, row) in (0..words - 1).flat_map(|word| (0..rows).map(move |row| (word, row))) {
            code += &format!(
                "if column + {word} < slab.columns && y + {row} >= top && y + {row} < bottom {{\n"
            );
            for layer in 0..self.layers {
                let (left, right) = (cells(layer, row, word), cells(layer, row, word + 1));
                code += &format!(
                    "result[first + {layer} * layer_words + {word} * slab.rows + {row}] =
                        (({left} >> 16u) | ({right} << 16u)) & column_mask(32 * (column + {word}));\n"
                );
            }
            code += "}\n";
        }
        // The next tile's first generation writes the edges that this one's last may still be reading.
        code + if subgroups { "" } else { "workgroupBarrier();" }
    }

    /// One generation of the block.
    fn step(&self) -> String {
        let Tuning { words, rows, .. } = self.tuning;
        let mut code = String::new();
        // `f{n}_{word}` has the cells in state 1 of row n − 1, so that the neighbours' rows are 0 and the last.
        for (row, word) in (0..rows).flat_map(|row| (0..words).map(move |word| (row, word))) {
            let digits: String =
                (1..self.layers).map(|layer| format!(" & ~{}", cells(layer, row, word))).collect();
            code += &format!("let f{}_{word} = {}{digits};\n", row + 1, cells(0, row, word));
        }
        code += &self.exchange();
        if self.rules().contains("lives_odd") {
            let (even, odd) = (self.update("lives_even"), self.update("lives_odd"));
            return format!(
                "{code} if ((launch.is_odd + generation) & 1u) == 0u {{ {even} }} else {{ {odd} }}"
            );
        }
        code + &self.update("lives")
    }

    /// Gets the bottom row of the thread before, and the top row of the one after.
    fn exchange(&self) -> String {
        let Tuning { words, rows, workgroup, subgroups, .. } = self.tuning;
        let (mut give, mut take) = (String::new(), String::new());
        for word in 0..words {
            for (side, given, taken, from) in [(0, rows, 0, "before"), (1, 1, rows + 1, "after")] {
                let given = format!("f{given}_{word}");
                let value = if subgroups {
                    format!("subgroupShuffle({given}, {from})")
                } else {
                    let line =
                        format!("({}u + (generation & 1u)) * {workgroup}u", 4 * word + 2 * side);
                    give += &format!("edges[{line} + lane] = {given};\n");
                    format!("edges[{line} + {from}]")
                };
                take += &format!("let f{taken}_{word} = {value};\n");
            }
        }
        give + if subgroups { "" } else { "workgroupBarrier();\n" } + &take
    }

    fn update(&self, rule: &str) -> String {
        let Tuning { words, rows, .. } = self.tuning;
        let mut gates = Gates::default();
        for (row, word) in (0..rows).flat_map(|row| (0..words).map(move |word| (row, word))) {
            let [above, beside, below] =
                [0, 1, 2].map(|line| self.sum(&mut gates, line, row + line as u32, word));
            let lives =
                gates.name(format!("{rule}({above}, {beside}, {below}, f{}_{word})", row + 1));
            gates.code += &self.assign(&lives, row, word);
        }
        gates.code
    }

    /// The sum of the cells in `f{row}` that count in a line of the neighbourhood, with the centre.
    fn sum(&self, gates: &mut Gates, line: usize, row: u32, word: u32) -> String {
        let own = format!("f{row}_{word}");
        let beside =
            |other: Option<u32>| other.map_or("0u".into(), |other| format!("f{row}_{other}"));
        let west = format!("({own} << 1u) | ({} >> 31u)", beside(word.checked_sub(1)));
        let east = format!(
            "({own} >> 1u) | ({} << 31u)",
            beside(Some(word + 1).filter(|&it| it < self.tuning.words))
        );
        let [has_west, has_own, has_east] = self.task.neighbours()[line];
        let [west, own, east] = [(has_west, west), (has_own || line == 1, own), (has_east, east)]
            .map(|(counts, cells)| if counts { cells } else { "0u".into() });
        gates.name(format!("add({west}, {own}, {east})"))
    }

    /// Under Generations, the further layers are a counter that starts when a cell fails to survive.
    fn assign(&self, lives: &str, row: u32, word: u32) -> String {
        let occupied = cells(0, row, word);
        if self.layers == 1 {
            return format!("{occupied} = {lives};\n");
        }
        let (digits, last) =
            ((1..self.layers).map(|layer| cells(layer, row, word)), self.task.state_count() - 2);
        // No counter is above the last, so one that has all of its bits is the last.
        let of_last: Vec<_> = digits
            .clone()
            .zip(0..)
            .filter(|(_, bit)| last >> bit & 1 == 1)
            .map(|it| it.0)
            .collect();
        let count: String = digits
            .map(|digit| {
                format!("{{ let was = {digit}; {digit} = (was ^ carry) & ~ends; carry &= was; }}\n")
            })
            .collect();
        format!(
            "{{ let firing = {lives} & (f{}_{word} | ~{occupied}); let ends = {}; var carry = {occupied} & ~firing;
                {count} {occupied} = ({occupied} & ~ends) | firing; }}\n",
            row + 1,
            of_last.join(" & ")
        )
    }
}
