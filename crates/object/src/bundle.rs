//! Clang's offload bundles, plain and compressed.

use wavestart_abi::diagnostic::{LIMIT, UNSUPPORTED};
use wavestart_abi::{reason, text};

use crate::{Outcome, damaged, limits};

pub const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub const COMPRESSED_MAGIC: &[u8] = b"CCOB";

pub struct Entry<'a> {
    /// The offload kind and target, such as `hipv4-amdgcn-amd-amdhsa--gfx942`.
    pub id: &'a [u8],
    pub content: Outcome<&'a [u8]>,
}

impl Entry<'_> {
    pub fn is_for_amdgpu(&self) -> bool {
        let mentions = |word: &[u8]| memchr::memmem::find(self.id, word).is_some();
        mentions(b"-gfx") && !mentions(b"spirv")
    }
}

struct Header<'a>(&'a [u8]);

impl<'a> Header<'a> {
    fn bytes(&mut self, count: u64) -> Outcome<&'a [u8]> {
        let taken = usize::try_from(count).ok().and_then(|count| self.0.split_off(..count));
        taken.map_or_else(|| damaged("a bundle's header runs past the end"), Ok)
    }

    fn number(&mut self, bytes: u64) -> Outcome<u64> {
        Ok(self.bytes(bytes)?.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }
}

/// The entries of the bundle that `bytes` start with, and the length of its sound part.
pub fn entries(bytes: &[u8]) -> Outcome<(Vec<Entry<'_>>, usize)> {
    let mut header = Header(bytes);
    if header.bytes(MAGIC.len() as u64)? != MAGIC {
        return damaged("what was compressed is no offload bundle");
    }
    let count = header.number(8)?;
    if count > limits::ENTRIES {
        // This is what follows the magic where a program merely holds it as a string.
        return damaged(text!(
            "a bundle claims {} entries, and the limit is {}",
            count,
            limits::ENTRIES
        ));
    }
    let (mut entries, mut end, mut unclaimed) = (Vec::new(), 0, bytes.len());
    for _ in 0..count {
        let [offset, size, id_length] = [header.number(8)?, header.number(8)?, header.number(8)?];
        let id = header.bytes(id_length)?;
        let range = usize::try_from(offset).ok().zip(usize::try_from(size).ok());
        let content = match range.and_then(|(offset, size)| bytes.get(offset..)?.get(..size)) {
            None => damaged("an entry lies past the end"),
            Some(content) if content.len() > unclaimed => damaged("entries overlap"),
            Some(content) => {
                unclaimed -= content.len();
                end = end.max(offset as usize + content.len());
                Ok(content)
            }
        };
        entries.push(Entry { id, content });
    }
    Ok((entries, end.max(bytes.len() - header.0.len())))
}

/// What the compressed bundle at the start of `bytes` holds, and its own length if it gives that.
/// The size is taken from `allowance`.
pub fn inflate(bytes: &[u8], allowance: &mut u64) -> Outcome<(Vec<u8>, usize)> {
    let mut header = Header(bytes);
    header.bytes(COMPRESSED_MAGIC.len() as u64)?;
    let (version, method) = (header.number(2)?, header.number(2)?);
    let (length, size) = match (version, method) {
        (1, 0 | 1) => (None, header.number(4)?),
        (2, 0 | 1) => (Some(header.number(4)?), header.number(4)?),
        (3, 0 | 1) => (Some(header.number(8)?), header.number(8)?),
        _ => {
            return Err(reason!(
                UNSUPPORTED,
                "This compressed bundle has version {} and method {}. Wavestart reads versions 1 to 3, with zlib or zstd.",
                version,
                method
            ));
        }
    };
    let _hash = header.number(8)?;
    let start = bytes.len() - header.0.len();
    let packed = match length {
        Some(length) => header.bytes(length.saturating_sub(start as u64))?,
        None => header.0,
    };
    if size > limits::INFLATED_BUNDLE.min(*allowance) {
        let (one, all) = (limits::INFLATED_BUNDLE >> 20, limits::INFLATED_FILE >> 30);
        return Err(reason!(
            LIMIT,
            "This bundle inflates to {} bytes. The limit is {} MiB for one bundle and {} GiB for a file.",
            size,
            one,
            all
        ));
    }
    *allowance -= size;
    let inflated = match method {
        0 => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, size as usize).ok(),
        _ => unzstd(packed, size),
    };
    match inflated.filter(|inflated| inflated.len() as u64 == size) {
        Some(inflated) => Ok((inflated, start + length.map_or(0, |_| packed.len()))),
        None => damaged("a bundle does not inflate to the size that it states"),
    }
}

/// Stops one byte past `size`, however much the data holds.
fn unzstd(packed: &[u8], size: u64) -> Option<Vec<u8>> {
    use std::io::Read;
    let mut frames = ruzstd::decoding::FrameDecoder::new();
    frames.set_max_window_size(limits::INFLATED_BUNDLE);
    let decoder = ruzstd::decoding::StreamingDecoder::new_with_decoder(packed, frames).ok()?;
    let mut inflated = Vec::new();
    inflated.try_reserve_exact(size as usize + 1).ok()?;
    decoder.take(size + 1).read_to_end(&mut inflated).ok()?;
    Some(inflated)
}
