//! The board in the device's memory.
//!
//! It is cut into *slabs* of whole rows, each within one buffer. A slab has its layers one after another,
//! and a layer its columns of words, each from top to bottom. The threads of a tile lie one below the
//! other, and so read neighbouring addresses.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use life_core::backend::Task;
use life_core::{Error, ErrorKind, Heap};
use wgpu::Buffer;

use crate::Result;
use crate::device::Device;
use crate::tuning::HALO;

/// The most bytes of a slab, unless the board is very wide, so that no launch is long enough for a
/// desktop's watchdog.
const SLAB_BYTES: u64 = 32 << 20;
/// The same on a software adapter.
const SOFTWARE_SLAB_BYTES: u64 = 2 << 20;
/// A slab's population must fit 32 bits.
const MOST_SLAB_BYTES: u64 = 256 << 20;
/// Rows are turned into columns this many at a time, which fills whole cache lines.
const BAND: usize = 16;

pub(crate) struct Slab {
    pub rows: Range<usize>,
    /// A launch reads one and writes the other.
    pub buffers: [Buffer; 2],
}

pub(crate) struct Slabs {
    pub all: Vec<Slab>,
    /// A row's words of 32 cells.
    pub columns: usize,
    pub staging: Buffer,
}

impl Slabs {
    pub fn new(device: &Device, task: &Task) -> Result<Self> {
        let (width, height) = task.size();
        let (columns, height) = (u64::from(width.div_ceil(32)), u64::from(height));
        let row_bytes = 4 * columns * task.layer_count() as u64;
        let preferred = if device.is_software() { SOFTWARE_SLAB_BYTES } else { SLAB_BYTES };
        let allowed = device.buffer_limit.load(Relaxed).min(MOST_SLAB_BYTES) / row_bytes;
        let most_rows = (preferred / row_bytes).max(2 * u64::from(HALO)).min(allowed);
        let count = height.div_ceil(most_rows.max(1));
        // A halo must lie within the next slab.
        if most_rows == 0 || (count > 1 && height / count < HALO.into()) {
            return Err(Error::new(
                ErrorKind::TooLarge,
                "the board is too wide for the GPU's buffers",
            ));
        }
        let slab = |number: u64| {
            let (top, bottom) = (height * number / count, height * (number + 1) / count);
            let buffers = [(); 2].map(|()| device.storage((bottom - top) * row_bytes));
            device.check().map(|()| Slab { rows: top as usize..bottom as usize, buffers })
        };
        let all = (0..count).map(slab).collect::<Result<_>>()?;
        Ok(Self {
            all,
            columns: columns as usize,
            staging: device.staging(height.div_ceil(count) * row_bytes),
        })
    }

    /// Calls `visit` for each word of a slab's layer, with its index there, and the index and the shift
    /// that it has in a layer of the whole board.
    fn for_each_word(&self, slab: &Slab, mut visit: impl FnMut(usize, usize, usize)) {
        let (stride, Range { start, end }) = (self.columns.div_ceil(2), slab.rows.clone());
        for band in (start..end).step_by(BAND) {
            for column in 0..self.columns {
                for y in band..(band + BAND).min(end) {
                    visit(
                        column * (end - start) + y - start,
                        y * stride + column / 2,
                        column % 2 * 32,
                    );
                }
            }
        }
    }

    pub fn upload(&self, device: &Device, side: usize, layers: &[&[u64]]) -> Result {
        for slab in &self.all {
            let buffer = &slab.buffers[side];
            Heap::new().check(buffer.size())?;
            let mut words = vec![0; buffer.size() as usize / 4];
            for (words, layer) in words.chunks_mut(self.columns * slab.rows.len()).zip(layers) {
                self.for_each_word(slab, |to, from, shift| {
                    words[to] = (layer[from] >> shift) as u32
                });
            }
            device.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&words));
            device.run(|_| {})?;
        }
        Ok(())
    }

    pub fn download(&self, device: &Device, side: usize, layers: &mut [&mut [u64]]) -> Result {
        self.all.iter().try_for_each(|slab| {
            device.read(&slab.buffers[side], &self.staging, |words| {
                for (words, layer) in words.chunks(self.columns * slab.rows.len()).zip(&mut *layers)
                {
                    // The low half of a word comes first, and clears the high one.
                    self.for_each_word(slab, |from, to, shift| {
                        layer[to] = if shift == 0 { 0 } else { layer[to] }
                            | u64::from(words[from]) << shift;
                    });
                }
            })
        })
    }
}
