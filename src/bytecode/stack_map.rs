//! Moves the frames of a `StackMapTable`, whose format is in section 4.7.4 of the JVM's specification.

use super::insertions::Moves;

/// The first tag of each kind of frame. The first two kinds hold their distance in the tag.
const SAME: u8 = 0;
const ONE_ON_STACK: u8 = 64;
const RESERVED: u8 = 128;
const ONE_ON_STACK_EXTENDED: u8 = 247;
const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;

/// The types that have an operand: a class, or the offset of a `new`.
const OBJECT: u8 = 7;
const UNINITIALIZED: u8 = 8;

struct Copier<'a> {
    rest: &'a [u8],
    out: Vec<u8>,
    moves: Option<&'a Moves>,
    classes: &'a mut dyn FnMut(u16) -> Option<u16>,
}

/// `table` for code that has moved, or `None` if it is malformed.
pub fn moved(table: &[u8], moves: &Moves) -> Option<Vec<u8>> {
    copy(Copier { rest: table, out: Vec::new(), moves: Some(moves), classes: &mut Some })
}

/// `table`, with each class's index replaced.
pub fn with_classes(table: &[u8], classes: &mut dyn FnMut(u16) -> Option<u16>) -> Option<Vec<u8>> {
    copy(Copier { rest: table, out: Vec::new(), moves: None, classes })
}

fn copy(mut copier: Copier) -> Option<Vec<u8>> {
    // Each frame gives its distance from just after the last.
    let (mut old_next, mut new_next) = (0, 0);
    for _ in 0..copier.copy_number()? {
        let (tag, distance) = match copier.byte()? {
            tag @ SAME..ONE_ON_STACK => (SAME_EXTENDED, tag.into()),
            tag @ ONE_ON_STACK..RESERVED => (ONE_ON_STACK_EXTENDED, (tag - ONE_ON_STACK).into()),
            RESERVED..ONE_ON_STACK_EXTENDED => return None,
            tag => (tag, copier.number()?),
        };
        let old = old_next + usize::from(distance);
        let new = copier.moves.map_or(Some(old), |moves| moves.label(old))?;
        // The shortest form, as javac writes it.
        match (tag, u16::try_from(new.checked_sub(new_next)?).ok()?.to_be_bytes()) {
            (SAME_EXTENDED, [0, near @ ..ONE_ON_STACK]) => copier.out.push(SAME + near),
            (ONE_ON_STACK_EXTENDED, [0, near @ ..ONE_ON_STACK]) => {
                copier.out.push(ONE_ON_STACK + near)
            }
            (_, [high, low]) => copier.out.extend([tag, high, low]),
        }
        (old_next, new_next) = (old + 1, new + 1);
        match tag {
            ONE_ON_STACK_EXTENDED => copier.copy_types(1)?,
            FULL => {
                for _locals_then_stack in 0..2 {
                    let count = copier.copy_number()?;
                    copier.copy_types(count)?;
                }
            }
            // A frame that appends locals has one type for each step past `SAME_EXTENDED`.
            _ => copier.copy_types(tag.saturating_sub(SAME_EXTENDED).into())?,
        }
    }
    Some(copier.out)
}

impl Copier<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn number(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes([self.byte()?, self.byte()?]))
    }

    fn copy_number(&mut self) -> Option<u16> {
        let number = self.number()?;
        self.out.extend(number.to_be_bytes());
        Some(number)
    }

    fn copy_types(&mut self, count: u16) -> Option<()> {
        for _ in 0..count {
            let tag = self.byte()?;
            self.out.push(tag);
            let operand = match (tag, self.moves) {
                (OBJECT, _) => self.number().and_then(&mut self.classes)?,
                (UNINITIALIZED, Some(moves)) => {
                    moves.instruction(self.number()?.into())?.try_into().ok()?
                }
                (UNINITIALIZED, None) => self.number()?,
                _ => continue,
            };
            self.out.extend(operand.to_be_bytes());
        }
        Some(())
    }
}
