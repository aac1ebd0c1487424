//! Calls of `System.exit`, and whether a stack could be unwound from one without running any code.

use super::references::{Reference, reference_at, references};
use super::rewrite::Rewriter;
use super::view::{ClassView, Code, span_in};

const EXIT: Reference = Reference { class: "java/lang/System", member: Some("exit") };

/// The class with its calls of `System.exit` going to the method of that name in `stand_in`.
/// `None` if it has none.
pub fn redirect_exits(class: &[u8], stand_in: &str) -> Option<Vec<u8>> {
    references(class).ok().filter(|all| all.contains(&EXIT))?;
    let view = ClassView::new(class).ok()?;
    let mut rewriter = Rewriter::new(&view);
    let call = rewriter.call(stand_in, "exit", "(I)V")?;
    let code = view.methods.iter().flat_map(|method| &method.code);
    for instruction in code.flat_map(|code| &code.instructions) {
        let used = instruction.constant().and_then(|index| reference_at(&view, index).ok()?);
        if used == Some(EXIT) && instruction.opcode() == call[0] {
            rewriter.replace(span_in(class, instruction.bytes), call.into());
        }
    }
    Some(rewriter.finish())
}

/// Whether no `catch`, `finally` or `synchronized` lies around any code on `line` of `method`.
pub fn lets_all_through(class: &[u8], method: &str, line: u32) -> bool {
    let is_covered = |code: &Code| {
        let lines = code.lines();
        let is_on_line = |at: usize| lines.range(..=at).next_back().is_none_or(|it| *it.1 == line);
        let mut offsets = code.instructions.iter().map(|it| it.offset).filter(|at| is_on_line(*at));
        offsets.any(|at| code.handlers.iter().any(|handler| handler.covers.contains(&at)))
    };
    ClassView::new(class).is_ok_and(|view| {
        !view.methods.iter().filter(|it| it.name == method).flat_map(|it| &it.code).any(is_covered)
    })
}
