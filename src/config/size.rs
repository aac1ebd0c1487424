//! Reads a size in bytes the way that `java` reads `-Xmx`.

/// The bytes in `text`: a whole number, then perhaps `k`, `m`, `g` or `t` in either case.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let (digits, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let power = ["", "k", "m", "g", "t"].iter().position(|name| name.eq_ignore_ascii_case(unit));
    let Some(power) = power.filter(|_| !digits.is_empty()) else {
        return Err(format!("{text:?} is not a size; write one such as 512k, 256M or 2G"));
    };
    match digits.parse::<u64>().ok().and_then(|count| count.checked_mul(1 << (10 * power))) {
        Some(0) => Err("a size must be more than 0".into()),
        Some(bytes) => Ok(bytes),
        None => Err(format!("{text} is too large a size")),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn units_are_those_of_java() {
        assert_eq!(
            ["7", "2k", "256M", "1g"].map(parse_size),
            [7, 2048, 256 << 20, 1 << 30].map(Ok)
        );
        for bad in ["", "M", "-1", "1.5G", "256MB", "1 k", "0m", "99999999999999t", "１k"] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }
}
