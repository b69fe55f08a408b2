// Advances one slab of the board by a launch's generations. shader.rs puts the rule's code in place of
// each word between dollar signs, and describes the method.

$CONSTANTS$

struct Slab {
    width: i32,
    // A row's words.
    columns: i32,
    rows: i32,
    // Those of the slabs above and below, or 0 beyond a dead edge.
    rows_above: i32,
    rows_below: i32,
}

struct Launch {
    generations: u32,
    is_odd: u32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var<storage> slab_above: array<u32>;
@group(0) @binding(2) var<storage> own: array<u32>;
@group(0) @binding(3) var<storage> slab_below: array<u32>;
@group(0) @binding(4) var<storage, read_write> result: array<u32>;
@group(1) @binding(0) var<uniform> launch: Launch;

// The threads' top and bottom rows. Generations take the two halves in turn, so each needs one barrier.
var<workgroup> edges: array<u32, 4 * WORDS * WORKGROUP>;

// The sum of three bits: its low bit and its high one.
fn add(a: u32, b: u32, c: u32) -> vec2u {
    return vec2u(a ^ b ^ c, (a & b) | (c & (a ^ b)));
}

$RULES$

// The word with the lowest 0 to 32 bits set.
fn low_bits(count: i32) -> u32 {
    return select((1u << (u32(count) & 31u)) - 1u, 0xFFFFFFFFu, count >= 32);
}

// As `%`, but never negative.
fn wrap(at: i32, length: i32) -> i32 {
    if at < 0 {
        return length - 1 - (-at - 1) % length;
    }
    return at % length;
}

// Which of the 32 cells from x on lie between the board's sides.
fn column_mask(x: i32) -> u32 {
    return low_bits(clamp(slab.width - x, 0, 32)) & ~low_bits(clamp(-x, 0, 32));
}

fn row_mask(y: i32) -> u32 {
    let is_beyond = (y < 0 && slab.rows_above == 0) || (y >= slab.rows && slab.rows_below == 0);
    return select(0xFFFFFFFFu, 0u, is_beyond);
}

// A word of any row that the slab or its neighbours have.
fn word_at(layer: i32, column: i32, y: i32) -> u32 {
    let line = layer * slab.columns + column;
    if y < 0 {
        return slab_above[line * slab.rows_above + wrap(y, slab.rows_above)];
    }
    if y >= slab.rows {
        return slab_below[line * slab.rows_below + wrap(y - slab.rows, slab.rows_below)];
    }
    return own[line * slab.rows + y];
}

// The 32 cells from (x, y) on, wherever that is. They are gathered in pieces, each from one word.
fn cells_at(layer: i32, x: i32, y: i32) -> u32 {
    var cells = 0u;
    if row_mask(y) == 0u {
        return cells;
    }
    for (var done = 0; done < 32;) {
        let at = wrap(x + done, slab.width);
        let count = min(32 - at % 32, slab.width - at);
        cells |= (word_at(layer, at / 32, y) >> u32(at % 32)) << u32(done);
        done += count;
    }
    return select(cells & column_mask(x), cells, IS_TORUS);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, $BUILTINS$) {
    $TEAM$
    let stored_rows = i32(team_size) * ROWS - 2 * HALO_ROWS;
    let tiles_down = (slab.rows + stored_rows - 1) / stored_rows;
    let tiles = tiles_down * ((slab.columns + WORDS - 2) / (WORDS - 1));
    let before = (lane + team_size - 1u) % team_size;
    let after = (lane + 1u) % team_size;

    for (var tile = i32(team); tile < tiles; tile += i32(teams)) {
        // The tile stores from this word and this row on. The thread's own cells start at (x, y).
        let column = tile / tiles_down * (WORDS - 1);
        let top = tile % tiles_down * stored_rows;
        let bottom = min(top + stored_rows, slab.rows);
        let x = 32 * column - 16;
        let y = top - HALO_ROWS + i32(lane) * ROWS;
        let first = column * slab.rows + y;
        let layer_words = slab.columns * slab.rows;
        let is_inside = x >= 0 && x + 32 * WORDS <= slab.width && y >= 0 && y + ROWS <= slab.rows;

        $DECLARE$
        if is_inside {
            $LOAD$
        } else {
            var gathered: array<u32, LAYERS * ROWS * WORDS>;
            for (var at = 0; at < LAYERS * ROWS * WORDS; at++) {
                gathered[at] = cells_at(at / (ROWS * WORDS), x + 32 * (at % WORDS), y + at / WORDS % ROWS);
            }
            $GATHER$
        }

        for (var generation = 0u; generation < launch.generations; generation++) {
            $STEP$
            if !IS_TORUS && !is_inside {
                $MASK$
            }
        }

        $STORE$
    }
}
