//! Colours, and the palette of a picture.

use std::{fmt, str::FromStr};

use life_core::ErrorKind;

/// An opaque colour. As text it is written as in CSS: `black`, `#ffcc00` or `rgb(0 80 160)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub(crate) [u8; 3]);

impl Colour {
    /// A colour from its red, green and blue in sRGB.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue])
    }
}

impl FromStr for Colour {
    type Err = life_core::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match csscolorparser::parse(text).map(|colour| colour.to_rgba8()) {
            Ok([red, green, blue, u8::MAX]) => Ok(Self::rgb(red, green, blue)),
            _ => Err(life_core::Error::new(
                ErrorKind::Malformed,
                "expected an opaque colour such as navy or #ffcc00",
            )),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// An index into the palette: a ramp from [`DEAD`] to [`ALIVE`], then [`LINE`].
pub(crate) type Shade = u8;

pub(crate) const DEAD: Shade = 0;
pub(crate) const ALIVE: Shade = 254;
pub(crate) const LINE: Shade = 255;
/// Lines that have no colour of their own look like this.
const FAINT: Shade = ALIVE / 5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Palette {
    pub dead: Colour,
    pub alive: Colour,
    pub line: Option<Colour>,
}

impl Palette {
    pub fn colour(&self, shade: Shade) -> Colour {
        if shade == LINE {
            return self.line.unwrap_or_else(|| self.colour(FAINT));
        }
        Colour(std::array::from_fn(|channel| {
            let (from, to) = (i32::from(self.dead.0[channel]), i32::from(self.alive.0[channel]));
            (from + (to - from) * i32::from(shade) / i32::from(ALIVE)) as u8
        }))
    }
}
