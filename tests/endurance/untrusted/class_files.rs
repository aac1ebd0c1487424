//! Reading and rewriting class files that are damaged, or made to do harm.

use std::fs;

use jlive::bytecode::{self, Heading, MainRules, Reference, Versions};
use jlive::program::{Build, Class};

use crate::support::Sandbox;
use crate::{damage, dice, jdk, size};

/// The most memory that the work on a class of a few kilobytes may take.
const MEMORY: u64 = 8 << 20;
/// A class `A` with no members, beside which every literal is new.
const EMPTY_CLASS: &[u8] =
    b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x03\x07\0\x02\x01\0\x01A\0\x20\0\x01\0\0\0\0\0\0\0\0\0\0";
const LINES: std::ops::RangeInclusive<u32> = 0..=99;

/// Puts `bytes`, a new version of `sound`, through all that takes a class. Returns the result of
/// splicing its `main`.
fn work_on(sound: &[u8], bytes: &[u8]) -> Option<Vec<u8>> {
    let build = |bytes: &[u8]| {
        let class =
            Class { name: "Sample".into(), source: "Sample.java".into(), bytes: bytes.into() };
        Build { classes: vec![class], ..Build::default() }
    };
    let mut spliced = None;
    let memory = allocation_counter::measure(|| {
        let (old, new) = (build(sound), build(bytes));
        let class = &new.classes[0];
        bytecode::main_method(class, &new.classes, MainRules::Flexible);
        let _ = (Heading::of(bytes), bytecode::source_file(bytes), bytecode::references(bytes));
        let _ = (bytecode::behaviour(&new.classes), bytecode::line_map(&old, &new));
        let _ = (
            bytecode::renumber(&mut bytes.to_vec(), |it| it + 1),
            bytecode::usages(bytes, |_| true),
        );
        for stepping in [false, true] {
            let mut probed = bytecode::Probed::default();
            let _ = [&old, &new, &old].map(|build| probed.update(&build.clone().into(), stepping));
        }
        let _ =
            (bytecode::used_on_line(bytes, "main", 19), bytecode::loops_around(bytes, "main", 19));
        let random = Reference { class: "java/lang/Math", member: Some("random") };
        bytecode::redirect_call(bytes, random, random);
        bytecode::redirect_exits(bytes, "Hook");
        bytecode::lets_all_through(bytes, "main", 19);
        let _ =
            (bytecode::agree(sound, bytes), bytecode::splice(bytes, sound, "main", &LINES, &[]));
        let versions = Versions { name: "Sample", old: sound, new: bytes, loaded: false };
        if let Ok(changed) = bytecode::plan_swap(&[versions]) {
            let _ = bytecode::mark_calls(bytes, &changed, ["Hook", "called"], 1);
        }
        for first in [sound, EMPTY_CLASS] {
            let _ = bytecode::lift_literals(bytes, first, "Hook", &mut |_| Some(1));
        }
        spliced = bytecode::splice(sound, bytes, "main", &LINES, &[]);
    });
    assert!(memory.bytes_max < MEMORY, "{} bytes for a class of {}", memory.bytes_max, bytes.len());
    spliced
}

#[test]
fn any_bytes_are_taken_without_a_panic() {
    let (sandbox, mut dice) = (Sandbox::new(&jdk()), dice());
    let source = sandbox.write("Sample.java", include_str!("Sample.java"));
    assert!(sandbox.tool("javac").arg("-g").arg(source).status().unwrap().success());
    let classes = ["Sample", "Sample", "Sample$Card", "Sample$Suit"]
        .map(|name| fs::read(sandbox.path(format!("{name}.class"))).unwrap());
    let (rounds, mut spliced) = (250 * size(6), 0);
    for sound in classes.iter().cycle().take(rounds) {
        let mut bytes = sound.clone();
        damage(&mut dice, &mut bytes);
        spliced += usize::from(work_on(sound, &bytes).is_some());
    }
    assert!(spliced >= rounds / 20, "only {spliced} were sound enough to get far");
}

/// A class `Sample` that extends itself, and whose `main` has `code`. The constants in `more` are
/// numbered from 9, and it has one bootstrap method, whose arguments are all the constant 9.
fn crafted(more: &[&[u8]], code: &[u8]) -> Vec<u8> {
    const ARGUMENTS: usize = 200;
    let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let attribute = |name: u8, content: &[u8]| {
        [&[0, name][..], &(content.len() as u32).to_be_bytes(), content].concat()
    };
    let names = ["Sample", "main", "()V", "Code", "LineNumberTable", "BootstrapMethods", ""];
    let pool = [names.map(text).concat(), vec![7, 0, 1], more.concat()].concat();
    let lines = attribute(5, &[0, 1, 0, 0, 0, 1]);
    let length = (code.len() as u32).to_be_bytes();
    let code = attribute(4, &[&[0, 9, 0, 9][..], &length, code, &[0, 0, 0, 1], &lines].concat());
    let bootstrap = [vec![0, 1, 0, 9, 0, ARGUMENTS as u8], [0, 9].repeat(ARGUMENTS)].concat();
    let start = [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 61, 0, 9 + more.len() as u8];
    let (header, method) = ([0, 1, 0, 8, 0, 8, 0, 0, 0, 0], [0, 1, 0, 9, 0, 2, 0, 3, 0, 1]);
    [&start[..], &pool, &header, &method, &code, &[0, 1], &attribute(6, &bootstrap)].concat()
}

#[test]
fn a_class_that_refers_to_itself_is_taken_in_bounded_memory() {
    const LOAD: [u8; 3] = [0x12, 9, 0xb1];
    const CALL: [u8; 4] = [0xb8, 0, 9, 0xb1];
    let sound = crafted(&[&[3, 0, 0, 0, 1]], &LOAD);
    assert!(work_on(&sound, &sound).is_some());
    let (string_of_itself, made_of_itself) = ([8, 0, 9], [17, 0, 0, 0, 10]);
    assert_eq!(work_on(&sound, &crafted(&[&string_of_itself], &LOAD)), None);
    assert_eq!(work_on(&sound, &crafted(&[&made_of_itself, &[12, 0, 2, 0, 3]], &LOAD)), None);
    // After an array store: a call with an empty descriptor, and many jumps over a deep stack.
    let method: [&[u8]; 2] = [&[10, 0, 8, 0, 10], &[12, 0, 2, 0, 7]];
    work_on(&sound, &crafted(&method, &[&[0x4f][..], &CALL].concat()));
    let jumps = [vec![0x4f], vec![0x03; 2000], [0xa7, 0x70, 0].repeat(1000)].concat();
    work_on(&sound, &crafted(&[], &jumps));
}
