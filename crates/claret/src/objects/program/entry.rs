//! One file of the cache: [`MAGIC`], a checksum of the rest, the key, and the build's output.

use xxhash_rust::xxh3::xxh3_128;

const MAGIC: &[u8; 8] = b"claret\0\x02";

pub(super) fn encode(key: &[u8], binary: &[u8]) -> Vec<u8> {
    let body = [key, binary].concat();
    [&MAGIC[..], &xxh3_128(&body).to_le_bytes(), &body].concat()
}

pub(super) fn decode<'a>(entry: &'a [u8], key: &[u8]) -> Option<&'a [u8]> {
    let (checksum, body) = entry.strip_prefix(MAGIC)?.split_first_chunk()?;
    (xxh3_128(body).to_le_bytes() == *checksum).then(|| body.strip_prefix(key))?
}

/// What the cache stores for a device: the log's length, the log and the binary.
pub(super) fn join(log: &str, binary: &[u8]) -> Vec<u8> {
    [&(log.len() as u64).to_le_bytes(), log.as_bytes(), binary].concat()
}

pub(super) fn split(joined: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = joined.split_first_chunk()?;
    let (log, binary) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    Some((str::from_utf8(log).ok()?, binary))
}

#[cfg(test)]
mod tests {
    use super::{decode, encode};

    #[test]
    fn no_cut_flipped_or_foreign_entry_is_decoded() {
        let entry = encode(b"key", b"binary");
        assert_eq!(decode(&entry, b"key"), Some(&b"binary"[..]));
        assert_eq!(decode(&entry, b"other"), None);
        for index in 0..entry.len() {
            assert_eq!(decode(&entry[..index], b"key"), None);
            for bit in 0..8 {
                let mut flipped = entry.clone();
                flipped[index] ^= 1 << bit;
                assert_eq!(decode(&flipped, b"key"), None);
            }
        }
    }
}
