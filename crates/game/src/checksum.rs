//! The running checksum that lets a replay name the first step at which it differs.

/// 64-bit FNV-1a. It catches accidents and rule changes; it is not a signature.
#[derive(Clone, Copy, Debug)]
pub struct Checksum(u64);

impl Checksum {
    pub(crate) const START: Self = Self(0xcbf2_9ce4_8422_2325);
    const PRIME: u64 = 0x0000_0100_0000_01b3;

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(Self::PRIME);
        }
    }

    pub fn add(&mut self, number: impl Into<u64>) {
        self.add_bytes(&number.into().to_le_bytes());
    }

    /// The 24 bits that a replay keeps. The sum runs on, so a clash at one step is caught at the next.
    pub(crate) fn short(self) -> u32 {
        (self.0 ^ (self.0 >> 24) ^ (self.0 >> 48)) as u32 & 0x00ff_ffff
    }
}

/// Short checksums as one string of hexadecimal words, which takes a fifth less room than a list.
pub(crate) mod as_words {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(sums: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(sums.iter().map(|sum| format!(" {sum:06x}")).collect::<String>().trim_start())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
        let read = |word| u32::from_str_radix(word, 16).map_err(|_| D::Error::custom("expected hexadecimal words"));
        String::deserialize(deserializer)?.split_whitespace().map(read).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_fnv_1a() {
        let mut checksum = Checksum::START;
        checksum.add_bytes(b"foobar");
        assert_eq!(checksum.0, 0x8594_4171_f739_67e8);
    }
}
