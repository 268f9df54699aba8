//! Seeds and random numbers, bit for bit as JavaScript has them.

use tiltyard_game::Json;

/// The contract's generator.
pub(crate) struct Mulberry32(pub u32);

impl Mulberry32 {
    pub const GOLDEN_RATIO: u32 = 0x9e37_79b9;

    /// The next number in `[0, 1)`.
    pub fn draw(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x6d2b_79f5);
        let mut mixed = (self.0 ^ (self.0 >> 15)).wrapping_mul(self.0 | 1);
        mixed ^= mixed.wrapping_add((mixed ^ (mixed >> 7)).wrapping_mul(mixed | 61));
        f64::from(mixed ^ (mixed >> 14)) / 4_294_967_296.0
    }

    /// The next whole number below `bound`.
    pub fn below(&mut self, bound: u8) -> u8 {
        (self.draw() * f64::from(bound)) as u8
    }
}

/// JavaScript's `number >>> 0`.
pub(crate) fn to_uint32(number: f64) -> u32 {
    // Infinities give NaN here, and NaN casts to zero, as in JavaScript.
    number.trunc().rem_euclid(4_294_967_296.0) as u32
}

/// JavaScript's `Number(text) >>> 0`, or `None` where `Number` finds no number.
pub fn seed_from_text(text: &str) -> Option<u32> {
    let text = text.trim().to_ascii_lowercase();
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u128::from_str_radix(digits, radix).ok().map(|number| to_uint32(number as f64));
        }
    }
    text.parse().ok().filter(|number: &f64| !number.is_nan()).map(to_uint32)
}

/// JavaScript's `Number(seed) >>> 0`.
pub(crate) fn seed_from_json(seed: &Json) -> u32 {
    match seed {
        Json::Number(number) => number.as_f64().map_or(0, to_uint32),
        Json::String(text) => seed_from_text(text).unwrap_or(0),
        Json::Bool(flag) => u32::from(*flag),
        Json::Null | Json::Array(_) | Json::Object(_) => 0,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn seeds_reduce_as_in_javascript() {
        let table = [
            (json!(-1), u32::MAX),
            (json!(-1.9), u32::MAX),
            (json!(7.9), 7),
            (json!(4_294_967_303_u64), 7),
            (json!(1e20), 1_661_992_960),
            (json!(" 12 "), 12),
            (json!("0x10"), 16),
            (json!("1e3"), 1000),
            (json!("Infinity"), 0),
            (json!("arena"), 0),
            (json!(true), 1),
            (json!(null), 0),
        ];
        for (seed, reduced) in table {
            assert_eq!(seed_from_json(&seed), reduced, "{seed}");
        }
    }
}
