//! Keeps the new literals of a class that is swapped in out of its constant pool.
//!
//! HotSpot adds a swap's new constants to all that the class has had, in a copy that is larger than
//! any block it has freed. So someone who tunes a number or a message would have the JVM grow with
//! the square of their saves. Here a number moves into the code, and a string into a table.

use std::collections::{BTreeSet, HashSet};

use super::insertions::Insertions;
use super::opcodes::{INVOKEDYNAMIC, L2I, LDC, LDC2_W};
use super::rewrite::{Rewriter, numbers};
use super::tags::*;
use super::view::{Attribute, BOOTSTRAPS, ClassView, Instruction, bootstrap_constants, span_in};

/// Puts a string, in the class file's encoding, into the table, and returns its number there.
pub type Table<'t> = dyn FnMut(&[u8]) -> Option<i32> + 't;

struct Lifter<'a, 't> {
    rewriter: Rewriter<'a>,
    pool: Pool<'a>,
    /// The constants that the JVM has anyway.
    known: &'t HashSet<&'t [u8]>,
    helper: &'a str,
    table: &'t mut Table<'t>,
}

struct Pool<'a> {
    constants: Vec<&'a [u8]>,
    bootstraps: Vec<&'a [u8]>,
}

const CONCAT: &[u8] = b"makeConcatWithConstants";
const BOOTSTRAP: &str = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;\
    Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;";
const REF_INVOKE_STATIC: u8 = 6;

/// `class`, getting the literals that its `first` version lacks from the class `helper`.
pub fn lift_literals(
    class: &[u8],
    first: &[u8],
    helper: &str,
    table: &mut Table,
) -> Option<Vec<u8>> {
    let known = &ClassView::new(first).ok()?.raw_constants().into_iter().collect();
    let view = ClassView::new(class).ok()?;
    let (rewriter, pool) = (Rewriter::sharing(&view)?, Pool::of(&view)?);
    let mut lifter = Lifter { rewriter, pool, known, helper, table };
    for code in view.methods.iter().flat_map(|method| &method.code) {
        let lifted = code.instructions.iter().filter_map(|it| Some((it.offset, lifter.lift(it)?)));
        let insertions = Insertions { instead: lifted.collect(), stack: 4, ..Default::default() };
        if !insertions.instead.is_empty() {
            // A method that would grow too large keeps its literals.
            let _ = lifter.rewriter.insert(code, &insertions);
        }
    }
    blank_unused(&lifter.rewriter.finish(), known)
}

impl Lifter<'_, '_> {
    /// What does the instruction's job, if it uses a new literal.
    fn lift(&mut self, instruction: &Instruction) -> Option<Vec<u8>> {
        let entry = self.pool.get(instruction.constant()?);
        match (instruction.opcode(), entry) {
            (INVOKEDYNAMIC, _) => self.concatenation(entry),
            (LDC..=LDC2_W, [STRING, ..]) => {
                let text = self.rewriter.call(self.helper, "text", "(I)Ljava/lang/String;")?;
                Some([self.push_text(entry)?, text].concat())
            }
            (LDC..=LDC2_W, [tag @ INTEGER..=DOUBLE, bits @ ..]) if !self.known.contains(entry) => {
                self.number(*tag, bits)
            }
            _ => None,
        }
    }

    fn number(&mut self, tag: u8, bits: &[u8]) -> Option<Vec<u8>> {
        let (wide, mut code) = ([&[0; 8][bits.len()..], bits].concat(), Vec::new());
        for quarter in wide.as_chunks().0 {
            code.extend(self.rewriter.push(i16::from_be_bytes(*quarter).into())?);
        }
        code.extend(self.rewriter.call(self.helper, "bits", "(SSSS)J")?);
        code.extend(matches!(tag, INTEGER | FLOAT).then_some(L2I));
        match tag {
            FLOAT => {
                code.extend(self.rewriter.call("java/lang/Float", "intBitsToFloat", "(I)F")?)
            }
            DOUBLE => {
                code.extend(self.rewriter.call("java/lang/Double", "longBitsToDouble", "(J)D")?)
            }
            _ => {}
        }
        Some(code)
    }

    /// The literal parts of a concatenation stand in its recipe, whose number becomes an operand.
    fn concatenation(&mut self, site: &[u8]) -> Option<Vec<u8>> {
        let member = self.pool.part(site, 3);
        let [_, recipe] = *Vec::from_iter(self.pool.bootstrap(site)) else { return None };
        self.pool.part(member, 1).get(3..).filter(|name| *name == CONCAT)?;
        let descriptor = str::from_utf8(self.pool.part(member, 3).get(3..)?).ok()?;
        let push = self.push_text(self.pool.get(recipe))?;
        let rewriter = &mut self.rewriter;
        let [_, high, low] = rewriter.call(self.helper, "concat", BOOTSTRAP)?;
        let handle = rewriter.constant(vec![METHOD_HANDLE, REF_INVOKE_STATIC, high, low])?;
        let bootstrap = rewriter.bootstrap(numbers([handle, 0]))?;
        let names = [rewriter.text("concat")?, rewriter.text(&descriptor.replacen(')', "I)", 1))?];
        let member = rewriter.constant([vec![NAME_AND_TYPE], numbers(names)].concat())?;
        let site =
            rewriter.constant([vec![INVOKE_DYNAMIC], numbers([bootstrap, member])].concat())?;
        Some([&push[..], &[INVOKEDYNAMIC], &numbers([site, 0])].concat())
    }

    /// The instruction that pushes the number of a string, if that is new.
    fn push_text(&mut self, string: &[u8]) -> Option<[u8; 3]> {
        let text = self.pool.part(string, 1);
        let is_new = string.first() == Some(&STRING) && !self.known.contains(text);
        let number = (self.table)(text.get(3..).filter(|_| is_new)?)?;
        self.rewriter.push(number)
    }
}

impl<'a> Pool<'a> {
    fn of(view: &ClassView<'a>) -> Option<Self> {
        Some(Self { constants: view.raw_constants(), bootstraps: view.raw_bootstraps()? })
    }

    /// Empty if there is none.
    fn get(&self, index: u16) -> &'a [u8] {
        self.constants.get(usize::from(index)).copied().unwrap_or_default()
    }

    /// The constant whose index stands `at` that place in another.
    fn part(&self, entry: &[u8], at: usize) -> &'a [u8] {
        self.get(index_at(entry, at))
    }

    /// The constants of a dynamic entry's bootstrap method.
    fn bootstrap(&self, entry: &[u8]) -> impl Iterator<Item = u16> + use<'a> {
        let raw = self.bootstraps.get(usize::from(index_at(entry, 1)));
        bootstrap_constants(raw.copied().unwrap_or_default())
    }
}

fn index_at(bytes: &[u8], at: usize) -> u16 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |index| u16::from_be_bytes(*index))
}

/// `class`, with zero or the empty string for each new literal that nothing uses.
fn blank_unused(class: &[u8], known: &HashSet<&[u8]>) -> Option<Vec<u8>> {
    let view = ClassView::new(class).ok()?;
    let pool = Pool::of(&view)?;
    let (used, mut unused) = (used_constants(&view, &pool)?, BTreeSet::new());
    for (entry, index) in pool.constants.iter().zip(0..=u16::MAX) {
        let literal = match entry {
            [STRING, ..] => index_at(entry, 1),
            [INTEGER..=DOUBLE, ..] => index,
            _ => continue,
        };
        if !used.contains(&literal) && !known.contains(pool.get(literal)) {
            unused.insert(literal);
        }
    }
    let (mut out, mut from) = (Vec::new(), 0);
    for entry in unused.into_iter().map(|index| pool.get(index)) {
        let (tag, span) = (*entry.first()?, span_in(class, entry));
        out.extend(&class[from..=span.start]);
        out.resize(out.len() + if tag == UTF8 { 2 } else { entry.len() - 1 }, 0);
        from = span.end;
    }
    Some([&out, &class[from..]].concat())
}

/// At least the numbers and texts that the class needs, apart from the names of its own members.
fn used_constants(view: &ClassView, pool: &Pool) -> Option<HashSet<u16>> {
    let codes = || view.methods.iter().flat_map(|method| &method.code);
    let (own, fields) = (view.attributes()?, view.field_attributes()?);
    let attributes = (own.iter().chain(fields.iter().flatten()))
        .chain(view.methods.iter().flat_map(|method| &method.attributes))
        .chain(codes().flat_map(|code| &code.attributes));
    let mut used: HashSet<_> = attributes.flat_map(mentions).collect();
    used.extend(codes().flat_map(|code| &code.instructions).flat_map(Instruction::constant));
    for (entry, index) in pool.constants.iter().zip(0..=u16::MAX) {
        match entry {
            [CLASS | METHOD_TYPE, ..] => used.extend([index_at(entry, 1)]),
            [NAME_AND_TYPE, ..] => used.extend([index_at(entry, 1), index_at(entry, 3)]),
            [DYNAMIC, ..] => used.extend(pool.bootstrap(entry)),
            [INVOKE_DYNAMIC, ..] if used.contains(&index) => used.extend(pool.bootstrap(entry)),
            _ => {}
        }
    }
    let strings = used.iter().map(|index| pool.get(*index)).filter(|it| it.starts_with(&[STRING]));
    let texts: Vec<_> = strings.map(|string| index_at(string, 1)).collect();
    used.extend(texts);
    Some(used)
}

/// The numbers and texts that an attribute refers to. In an uncommon one, any two bytes may.
fn mentions(attribute: &Attribute) -> Vec<u16> {
    let mut all = vec![attribute.name_index];
    match attribute.name {
        "Code" | "LineNumberTable" | "StackMapTable" | "NestMembers" | "Exceptions"
        | BOOTSTRAPS => {}
        "LocalVariableTable" | "LocalVariableTypeTable" => {
            all.extend(attribute.entries().flat_map(|[_, _, name, kind, _]| [name, kind]))
        }
        "InnerClasses" => all.extend(attribute.entries().map(|[_, _, name, _]| name)),
        _ => all.extend(attribute.content.windows(2).map(|pair| index_at(pair, 0))),
    }
    all
}
