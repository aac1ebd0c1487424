//! One message on a stream: its length, then its `postcard` bytes.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

const LENGTH_BYTES: usize = size_of::<u32>();

/// Writes `message` in one call.
pub fn send(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = vec![0; LENGTH_BYTES];
    postcard::to_extend(message, &mut frame).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - LENGTH_BYTES).map_err(io::Error::other)?;
    frame[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    stream.write_all(&frame)
}

/// Reads one message, refusing one of more than `limit` bytes before allocating for it.
pub fn receive<T: DeserializeOwned>(mut stream: impl Read, limit: usize) -> io::Result<T> {
    let mut length = [0; LENGTH_BYTES];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > limit {
        return Err(io::Error::other(format!("a message of {length} bytes is too large")));
    }
    let mut body = vec![0; length];
    stream.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::FromRunner;

    #[test]
    fn a_message_arrives_whole_or_not_at_all() {
        let mut frame = Vec::new();
        send(&mut frame, &FromRunner::Missing("é.txt".into())).unwrap();
        let whole = receive(&frame[..], 64).unwrap();
        assert!(matches!(whole, FromRunner::Missing(name) if name == "é.txt"));
        assert!(receive::<FromRunner>(&frame[..], 4).is_err());
        for cut in 0..frame.len() {
            assert!(receive::<FromRunner>(&frame[..cut], 64).is_err());
        }
    }
}
