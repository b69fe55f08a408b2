//! The cap on the engine's memory.

use std::fs;

/// Reads `512M`, `4G`, `1.5GiB` or a number of bytes. Units are powers of 1024.
pub fn parse(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("expected an amount such as 512M or 4G".into()),
    }
}

/// Three quarters of the memory that is free, so that a run is refused or slowed before the system
/// kills it. Where that is not known, the allocator has the last word.
pub fn default_limit() -> u64 {
    let free = fs::read_to_string("/proc/meminfo").ok().and_then(|info| {
        let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        parse(line).ok()
    });
    let container = fs::read_to_string("/sys/fs/cgroup/memory.max")
        .ok()
        .and_then(|max| max.trim().parse().ok());
    free.into_iter().chain(container).min().map_or(u64::MAX, |bytes| bytes / 4 * 3)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn amounts() {
        for (text, bytes) in [
            ("512M", 512 << 20),
            ("4g", 4 << 30),
            ("1.5GiB", 3 << 29),
            ("64 kB", 65536),
            ("100", 100),
        ] {
            assert_eq!(parse(text), Ok(bytes), "{text}");
        }
        assert!(["", "M", "-1G", "0", "5X", "nan"].iter().all(|text| parse(text).is_err()));
    }
}
