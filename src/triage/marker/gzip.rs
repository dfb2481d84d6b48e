//! The gzip container (RFC 1952) around miniz_oxide's deflate.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::damage::Damage;

/// Deflate, no flags, no time, unknown system.
const HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];
const HAS_HEADER_CRC: u8 = 2;
const HAS_EXTRA: u8 = 4;
const HAS_NAME: u8 = 8;
const HAS_COMMENT: u8 = 16;

pub fn compress(data: &[u8]) -> Vec<u8> {
    [&HEADER[..], &compress_to_vec(data, 6), &trailer(data)].concat()
}

pub fn decompress(packed: &[u8], max_bytes: usize) -> Result<Vec<u8>, Damage> {
    let (deflated, check) =
        after_header(packed).and_then(<[u8]>::split_last_chunk::<8>).ok_or(Damage::NotGzip)?;
    match decompress_to_vec_with_limit(deflated, max_bytes) {
        Ok(data) if trailer(&data) == check => Ok(data),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(Damage::TooLarge),
        _ => Err(Damage::NotGzip),
    }
}

fn trailer(data: &[u8]) -> Vec<u8> {
    [crc32fast::hash(data).to_le_bytes(), (data.len() as u32).to_le_bytes()].concat()
}

fn after_header(packed: &[u8]) -> Option<&[u8]> {
    let ([0x1F, 0x8B, 8, flags, ..], mut rest) = packed.split_first_chunk::<10>()? else {
        return None;
    };
    if flags & HAS_EXTRA != 0 {
        let (length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for text in [HAS_NAME, HAS_COMMENT] {
        if flags & text != 0 {
            rest = rest.get(memchr::memchr(0, rest)? + 1..)?;
        }
    }
    if flags & HAS_HEADER_CRC != 0 { rest.get(2..) } else { Some(rest) }
}
