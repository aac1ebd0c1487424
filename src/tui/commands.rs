//! The one table that feeds the keymap, the palette, the help, the bottom line and the reference
//! in `docs/ide.md`.

use super::action::{Action, Assistance, CaseAction, Stride, Study};
use crate::editor::{Edit, Motion};

/// One row of the table.
pub struct Command {
    pub action: Action,
    /// Its name under `[keys]` in `config.toml`.
    pub name: &'static str,
    /// Its default keys, apart by spaces.
    pub keys: &'static str,
    pub title: &'static str,
}

const fn row(
    action: Action,
    name: &'static str,
    keys: &'static str,
    title: &'static str,
) -> Command {
    Command { action, name, keys, title }
}

/// The commands under their headings.
#[rustfmt::skip]
pub const GROUPS: &[(&str, &[Command])] = {
    use Action as A;
    &[
        ("Running", &[
            row(A::Run, "run", "Ctrl+R", "Run for real"),
            row(A::RunWithAnswers, "run-with-input", "Alt+R", "Run for real with the remembered input"),
            row(A::Stop, "stop", "", "Stop the program"),
            row(A::RunLive, "run-live", "Alt+L", "Run live again"),
            row(A::Pause, "pause", "F9", "Pause or resume live runs"),
            row(A::NewDice, "new-dice", "F7", "Roll new dice: other random numbers"),
            row(A::SetArguments, "arguments", "", "Set the program's arguments"),
            row(A::SetFolder, "working-folder", "", "Set the working folder"),
            row(A::ChooseMain, "main-class", "Alt+M", "Choose the main class"),
        ]),
        ("Input", &[
            row(A::EndInput, "end-input", "Ctrl+D", "End the input (in the output pane)"),
            row(A::AnswerAgain, "answer-again", "F4", "Answer the last question again"),
            row(A::StartOver, "start-over", "F5", "Start over: forget the input"),
            row(A::EditAnswers, "edit-input", "Alt+I", "Edit the remembered input"),
            row(A::KeepAnswers, "keep-input", "", "Keep the input on disk, or stop keeping it"),
        ]),
        ("Sample cases", &[
            row(A::Case(CaseAction::List), "cases", "Alt+C", "List the cases and choose one"),
            row(A::Case(CaseAction::Next), "next-case", "Alt+X", "Next case"),
            row(A::Case(CaseAction::Previous), "previous-case", "Alt+Z", "Previous case"),
            row(A::Case(CaseAction::New), "new-case", "Alt+T", "New case from the present input"),
            row(A::Case(CaseAction::OpenInput), "case-input", "", "Open the chosen case's input"),
            row(A::Case(CaseAction::OpenAnswer), "case-answer", "", "Open the chosen case's answer"),
            row(A::Case(CaseAction::Tolerance), "tolerance", "", "Set the tolerance for decimals"),
        ]),
        ("Values and steps", &[
            row(A::ToggleValues, "values", "Alt+V", "Hide or show the values"),
            row(A::OpenValues, "open-values", "Alt+O", "Open the line's values in full"),
            row(A::Step, "step", "Ctrl+T", "Step through the run, or leave it"),
        ]),
        ("While stepping", &[
            row(A::Stride(Stride::Forward), "step-forward", "Right", "Step forward"),
            row(A::Stride(Stride::Back), "step-back", "Left", "Step back"),
            row(A::Stride(Stride::Over), "step-over", "Shift+Right", "Step over calls"),
            row(A::Stride(Stride::BackOver), "step-back-over", "Shift+Left", "Step back over calls"),
            row(A::Stride(Stride::Out), "step-out", "Shift+Up", "Step out of this call"),
            row(A::Stride(Stride::First), "first-step", "Home", "First step"),
            row(A::Stride(Stride::Last), "last-step", "End", "Last step"),
            row(A::Stride(Stride::NextVisit), "next-visit", "Enter", "Next step on the cursor's line"),
            row(A::Stride(Stride::PreviousVisit), "previous-visit", "Backspace", "Previous step on the cursor's line"),
            row(A::LoopTable, "loop-table", "Tab", "Loop as a table; the loop around it"),
        ]),
        ("Java help", &[
            row(A::Assist(Assistance::Complete), "complete", "Ctrl+Space Alt+/", "Complete the name"),
            row(A::Assist(Assistance::Fix), "quick-fix", "Ctrl+K", "Quick fix for the error"),
            row(A::Assist(Assistance::Describe), "explain", "Ctrl+E", "Explain: type, Javadoc, the line's errors"),
            row(A::Assist(Assistance::Hints), "parameters", "Alt+P", "Show the call's parameters and overloads"),
            row(A::Assist(Assistance::Definition), "definition", "F12 Alt+G", "Go to definition"),
            row(A::Assist(Assistance::GoBack), "jump-back", "Shift+F12 Alt+J", "Jump back from the definition"),
            row(A::Assist(Assistance::Rename), "rename", "Alt+N", "Rename in the whole program"),
        ]),
        ("In a course", &[
            row(A::Study(Study::Hint), "hint", "Ctrl+G", "Give a hint"),
            row(A::Study(Study::Next), "next-exercise", "Ctrl+N", "Next exercise"),
            row(A::Study(Study::Previous), "previous-exercise", "", "Previous exercise"),
            row(A::Study(Study::List), "exercises", "Ctrl+O", "List the exercises, with your progress"),
            row(A::Study(Study::PageDown), "lesson-down", "PageDown", "A page down in the lesson"),
            row(A::Study(Study::PageUp), "lesson-up", "PageUp", "A page up in the lesson"),
            row(A::Study(Study::ToggleLesson), "lesson", "Alt+H", "Hide or show the lesson"),
            row(A::Study(Study::Checks), "checks", "Alt+K", "Show the checks in full"),
            row(A::Study(Study::Solution), "solution", "Alt+U", "Show a solution, once yours passes"),
            row(A::Study(Study::Reset), "reset-exercise", "", "Reset the exercise"),
            row(A::Study(Study::BringBack), "earlier-code", "", "Bring back earlier code"),
        ]),
        ("Files", &[
            row(A::Save, "save", "Ctrl+S", "Save"),
            row(A::SaveAs, "save-as", "Alt+S", "Save as"),
            row(A::SaveAll, "save-all", "Alt+E", "Save every file"),
            row(A::Open, "open", "Ctrl+O", "Open a file"),
            row(A::New, "new", "Ctrl+N", "New file"),
            row(A::Close, "close", "Alt+W", "Close the file"),
            row(A::NextFile, "next-file", "Alt+. Ctrl+PageDown", "Next file"),
            row(A::PreviousFile, "previous-file", "Alt+, Ctrl+PageUp", "Previous file"),
            row(A::Quit, "quit", "Ctrl+Q", "Quit"),
        ]),
        ("Getting around", &[
            row(A::Palette, "palette", "Ctrl+P Ctrl+L", "List all commands"),
            row(A::Help, "help", "F1", "Help"),
            row(A::NextPane, "next-pane", "F6 Ctrl+W", "Next pane: editor, output, problems"),
            row(A::Back, "back", "Esc", "Close; back to the editor"),
            row(A::NextProblem, "next-problem", "F8", "Next problem"),
            row(A::PreviousProblem, "previous-problem", "Shift+F8", "Previous problem"),
            row(A::GoToLine, "go-to-line", "Ctrl+G", "Go to line"),
            row(A::Find, "find", "Ctrl+F", "Find and replace"),
            row(A::FindNext, "find-next", "F3", "Find next"),
            row(A::FindPrevious, "find-previous", "Shift+F3", "Find previous"),
            row(A::ReplaceAll, "replace-all", "Alt+A", "Replace all matches"),
        ]),
        ("View", &[
            row(A::Zoom, "zoom", "F2", "Zoom the pane, or show all panes"),
            row(A::Grow, "grow-pane", "Alt+=", "Make the pane larger"),
            row(A::Shrink, "shrink-pane", "Alt+-", "Make the pane smaller"),
            row(A::ChooseTheme, "theme", "", "Choose a theme"),
            row(A::PlainText, "plain-text", "", "Show as plain text, to copy with the mouse"),
        ]),
        ("Editing", &[
            row(A::Edit(Edit::Undo), "undo", "Ctrl+Z", "Undo"),
            row(A::Edit(Edit::Redo), "redo", "Ctrl+Y", "Redo"),
            row(A::CopyOrStop, "copy", "Ctrl+C", "Copy; with no selection, stop the program"),
            row(A::Cut, "cut", "Ctrl+X", "Cut the selection or the line"),
            row(A::Paste, "paste", "Ctrl+V", "Paste"),
            row(A::SelectAll, "select-all", "Ctrl+A", "Select all"),
            row(A::Edit(Edit::ToggleComment), "toggle-comment", "Ctrl+/", "Toggle comment"),
            row(A::Edit(Edit::DuplicateLine), "duplicate-line", "Ctrl+D", "Duplicate line"),
            row(A::Edit(Edit::DeleteLine), "delete-line", "Ctrl+U", "Delete line"),
            row(A::Edit(Edit::MoveLineUp), "move-line-up", "Alt+Up", "Move line up"),
            row(A::Edit(Edit::MoveLineDown), "move-line-down", "Alt+Down", "Move line down"),
            row(A::Edit(Edit::Tab), "tab", "Tab", "Tab; indent the selection"),
            row(A::Edit(Edit::Indent), "indent", "", "Indent line"),
            row(A::Edit(Edit::Outdent), "outdent", "Shift+Tab", "Outdent line"),
            row(A::Edit(Edit::Reindent), "reindent", "", "Re-indent the file"),
            row(A::Edit(Edit::Newline), "enter", "Enter", "New line"),
            row(A::Edit(Edit::Backspace), "backspace", "Backspace", "Delete to the left"),
            row(A::Edit(Edit::Delete), "delete", "Delete", "Delete to the right"),
            row(A::Edit(Edit::DeleteWordLeft), "delete-word-left", "Alt+Backspace", "Delete a word to the left"),
            row(A::Edit(Edit::DeleteWordRight), "delete-word-right", "Ctrl+Delete Alt+D", "Delete a word to the right"),
        ]),
        ("Moving (with Shift, selecting)", &[
            row(A::Move(Motion::Left), "left", "Left", "Left"),
            row(A::Move(Motion::Right), "right", "Right", "Right"),
            row(A::Move(Motion::Up), "up", "Up", "Up"),
            row(A::Move(Motion::Down), "down", "Down", "Down"),
            row(A::Move(Motion::WordLeft), "word-left", "Ctrl+Left Alt+Left Alt+B", "A word left"),
            row(A::Move(Motion::WordRight), "word-right", "Ctrl+Right Alt+Right Alt+F", "A word right"),
            row(A::Move(Motion::Home), "home", "Home", "Start of the text, then of the line"),
            row(A::Move(Motion::End), "end", "End", "End of the line"),
            row(A::Move(Motion::PageUp(0)), "page-up", "PageUp", "A page up"),
            row(A::Move(Motion::PageDown(0)), "page-down", "PageDown", "A page down"),
            row(A::Move(Motion::Top), "top", "Ctrl+Home", "Top of the file"),
            row(A::Move(Motion::Bottom), "bottom", "Ctrl+End", "Bottom of the file"),
            row(A::Move(Motion::MatchingBracket), "matching-bracket", "Ctrl+B", "Matching bracket"),
        ]),
    ]
};

pub fn commands() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|(_, commands)| *commands)
}

/// What the palette calls `action`.
pub fn title(action: Action) -> Option<&'static str> {
    commands().find(|command| command.action == action).map(|command| command.title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_command() {
        let mut reference = String::new();
        for (heading, commands) in GROUPS {
            reference +=
                &format!("### {heading}\n\n| keys | action | name |\n| --- | --- | --- |\n");
            for Command { name, keys, title, .. } in *commands {
                let keys: Vec<_> = keys.split_whitespace().map(|key| format!("`{key}`")).collect();
                reference += &format!("| {} | {title} | `{name}` |\n", keys.join(", "));
            }
            reference += "\n";
        }
        let manual = include_str!("../../docs/ide.md");
        assert!(manual.contains(reference.trim_end()), "docs/ide.md should hold:\n{reference}");
    }
}
