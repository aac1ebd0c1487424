//! The parameters of the call that the cursor is in.

use super::App;
use crate::editor::Call;
use crate::program::{Ask, Help, Signature, Signatures};
use crate::text::Position;
use crate::tui::action::Action;
use crate::tui::tone::Tone;

pub struct Hinting {
    /// It is asked about again whenever this changes.
    call: Call,
    pub question: Option<u64>,
    signatures: Option<Signatures>,
    /// The user has asked for it, and is shown every overload.
    is_requested: bool,
}

/// What is on show.
pub struct Hint<'a> {
    /// The call's opening bracket.
    pub open: Position,
    /// The likeliest first.
    pub overloads: Vec<&'a Signature>,
    pub total: usize,
    pub argument: usize,
}

impl Hinting {
    pub fn is_shown(&self) -> bool {
        self.signatures.is_some()
    }
}

impl App {
    pub(super) fn show_overloads(&mut self) {
        let Some(call) = self.buffer().call() else {
            return self.say(Tone::Quiet, "The cursor is not between the brackets of a call");
        };
        let signatures = self.assist.hinting.take().and_then(|hinting| hinting.signatures);
        self.assist.hinting =
            Some(Hinting { call, question: None, signatures, is_requested: true });
    }

    /// The cursor has moved, or the text has changed. `typed` may bring up a hint.
    pub(super) fn follow_call(&mut self, action: Option<Action>, typed: Option<char>) {
        let opens = matches!(typed, Some('(' | ',')) && self.buffer().is_in_code();
        let old = self.assist.hinting.take();
        let Some(call) = (opens || old.is_some()).then(|| self.buffer().call()).flatten() else {
            return;
        };
        self.assist.hinting = match old {
            Some(old) if old.call == call => Some(old),
            Some(old) if old.call.open == call.open => {
                Some(Hinting { call, question: None, ..old })
            }
            Some(_) if action.is_some_and(|action| action.motion().is_some()) => None,
            _ => Some(Hinting { call, question: None, signatures: None, is_requested: false }),
        };
    }

    pub(super) fn ask_for_signatures(&mut self) {
        if let Some(unasked) = self.assist.hinting.take_if(|hinting| hinting.question.is_none()) {
            let question = Some(self.ask(Ask::Signatures, self.buffer().cursor()));
            self.assist.hinting = Some(Hinting { question, ..unasked });
        }
    }

    pub(super) fn take_signatures(&mut self, help: Help) {
        let Some(hinting) = &mut self.assist.hinting else { return };
        hinting.signatures = None;
        match help {
            Help::Signatures(signatures) => hinting.signatures = Some(signatures),
            _ if hinting.is_requested => self.say_no_help(help, "No such method is known"),
            _ => {}
        }
    }

    pub fn hint(&self) -> Option<Hint<'_>> {
        let Hinting { call, signatures, is_requested, .. } = self.assist.hinting.as_ref()?;
        let Signatures { overloads: all, best, argument, .. } = signatures.as_ref()?;
        let others = all.iter().enumerate().filter(|(index, _)| *is_requested && index != best);
        let overloads = all.get(*best).into_iter().chain(others.map(|(_, other)| other)).collect();
        let is_shown =
            self.assist.fixing.is_none() && (*is_requested || self.buffer().is_in_code());
        is_shown.then_some(Hint {
            open: call.open,
            overloads,
            total: all.len(),
            argument: *argument,
        })
    }
}
