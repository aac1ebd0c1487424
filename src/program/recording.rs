//! A live run, step by step.

use serde::{Deserialize, Serialize};

/// The steps of a run, or some more of them. It comes from the user's process, so no index in it
/// can be relied on to be in range.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub steps: Vec<Step>,
    /// What each [`TextId`] stands for. Equal ids are equal texts, and the other way round.
    pub texts: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextId(pub u32);

/// A moment at which a line is about to run, or a method about to return.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The source's absolute path.
    pub file: TextId,
    pub line: u32,
    /// As in `Main.sum`.
    pub method: TextId,
    pub thread: TextId,
    /// Numbers the calls, so steps with the same one are in the same frame.
    pub call: u32,
    /// The index of the step that the calling frame is at, if that is the user's too.
    pub caller: Option<u32>,
    /// How many bytes of output, the echo of input included, came before it.
    pub printed: u64,
    /// `this` and the locals in scope, in the order of their declaration, then the static fields
    /// that the method uses. At a return, `return` comes last.
    pub variables: Vec<Variable>,
    /// The offset in its method's code. A step at the same or a lower one than the last in its
    /// frame starts a new turn of a loop.
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: TextId,
    pub value: TextId,
    /// Equal for variables that refer to one object, in any frame. 0 for a primitive, null, or a
    /// value that cannot change, such as a string.
    pub object: u32,
}

impl Recording {
    pub fn extend(&mut self, more: Self) {
        self.steps.extend(more.steps);
        self.texts.extend(more.texts);
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        let steps = self.steps.iter().map(|it| size_of::<Step>() + size_of_val(&it.variables[..]));
        steps.chain(self.texts.iter().map(|text| size_of::<String>() + text.len())).sum()
    }

    pub fn text(&self, id: TextId) -> &str {
        self.texts.get(id.0 as usize).map_or("", String::as_str)
    }
}
