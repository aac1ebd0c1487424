//! A stack that may grow for as long as jlive runs, and so keeps all but its top compressed.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Stack<T> {
    /// Blocks of the older items, the oldest first.
    packed: Vec<Box<[u8]>>,
    /// It is empty only if there are no blocks either.
    recent: Vec<T>,
}

/// The items of a block. Twice as many stay as they are, so that no key packs or unpacks often.
const BLOCK: usize = 256;
const EFFORT: u8 = 3;

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Self { packed: Vec::new(), recent: Vec::new() }
    }
}

impl<T: Serialize + DeserializeOwned> Stack<T> {
    pub fn push(&mut self, item: T) {
        self.recent.push(item);
        if self.recent.len() >= 2 * BLOCK
            && let Ok(bytes) = postcard::to_vec(&self.recent[..BLOCK])
        {
            self.packed.push(compress_to_vec(&bytes, EFFORT).as_slice().into());
            self.recent.drain(..BLOCK);
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        let top = self.recent.pop();
        if self.recent.is_empty() {
            self.recent.extend(self.packed.pop().iter().flat_map(|block| unpack(block)));
        }
        top
    }

    pub fn top(&mut self) -> Option<&mut T> {
        self.recent.last_mut()
    }

    /// Something of each item, from the top down. A block is unpacked only once it is reached.
    pub fn map<U>(&self, part: impl Fn(&T) -> U + Copy) -> impl Iterator<Item = U> {
        let older = self.packed.iter().rev().flat_map(|block| unpack(block).into_iter().rev());
        self.recent.iter().rev().map(part).chain(older.map(move |item| part(&item)))
    }
}

fn unpack<T: DeserializeOwned>(block: &[u8]) -> Vec<T> {
    // Neither fails on what `push` has made.
    postcard::from_bytes(&decompress_to_vec(block).unwrap_or_default()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_plain_stack_does() {
        let (mut stack, mut plain) = (Stack::default(), Vec::new());
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            for _ in 0..dice.usize(..5 * BLOCK) {
                plain.push(dice.char(..).to_string());
                stack.push(plain[plain.len() - 1].clone());
            }
            assert!(stack.recent.len() < 2 * BLOCK);
            assert!(stack.map(String::clone).eq(plain.iter().rev().cloned()));
            for _ in 0..dice.usize(..5 * BLOCK) {
                assert_eq!(stack.top(), plain.last_mut());
                assert_eq!(stack.pop(), plain.pop());
            }
        }
    }
}
