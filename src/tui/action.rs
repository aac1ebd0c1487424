//! Everything that the user can ask for.

use crate::editor::{Edit, Motion};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A page's height is filled in by whatever has the focus.
    Move(Motion),
    /// A move with Shift held.
    Select(Motion),
    Edit(Edit),
    SelectAll,
    CopyOrStop,
    Cut,
    Paste,
    Find,
    FindNext,
    FindPrevious,
    ReplaceAll,
    GoToLine,
    Save,
    SaveAs,
    SaveAll,
    Open,
    New,
    Close,
    NextFile,
    PreviousFile,
    Quit,
    Run,
    RunWithAnswers,
    RunLive,
    Stop,
    Pause,
    NewDice,
    SetArguments,
    SetFolder,
    ChooseMain,
    EndInput,
    AnswerAgain,
    StartOver,
    EditAnswers,
    KeepAnswers,
    Palette,
    Help,
    Back,
    NextPane,
    NextProblem,
    PreviousProblem,
    Zoom,
    Grow,
    Shrink,
    ChooseTheme,
    PlainText,
    ToggleValues,
    OpenValues,
    Step,
    Stride(Stride),
    LoopTable,
    Assist(Assistance),
    Case(CaseAction),
    Study(Study),
}

/// Help with the Java at the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assistance {
    Complete,
    Fix,
    Hints,
    Describe,
    Definition,
    GoBack,
    Rename,
}

/// What can be done with sample cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseAction {
    List,
    Next,
    Previous,
    New,
    OpenInput,
    OpenAnswer,
    Tolerance,
}

/// What a student does in a course.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Study {
    Hint,
    Next,
    Previous,
    List,
    PageDown,
    PageUp,
    ToggleLesson,
    Checks,
    Solution,
    Reset,
    BringBack,
}

/// A move through the recorded run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Forward,
    Back,
    Over,
    BackOver,
    Out,
    First,
    Last,
    NextVisit,
    PreviousVisit,
}

/// Where an action's key means it. Elsewhere the key is free for another action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everywhere,
    Output,
    Stepping,
    Course,
}

pub const ENTER: Action = Action::Edit(Edit::Newline);
pub const TAB: Action = Action::Edit(Edit::Tab);

impl Action {
    pub fn scope(self) -> Scope {
        match self {
            Self::EndInput => Scope::Output,
            Self::Stride(_) | Self::LoopTable => Scope::Stepping,
            Self::Study(_) => Scope::Course,
            _ => Scope::Everywhere,
        }
    }

    /// The move that it makes, and whether that selects.
    pub fn motion(self) -> Option<(Motion, bool)> {
        match self {
            Self::Move(motion) => Some((motion, false)),
            Self::Select(motion) => Some((motion, true)),
            _ => None,
        }
    }

    /// How far it moves in a list that shows `page` rows at a time. Down is positive.
    pub fn rows(self, page: usize) -> Option<isize> {
        let page = page.saturating_sub(1).max(1) as isize;
        Some(match self.motion()?.0 {
            Motion::Up => -1,
            Motion::Down => 1,
            Motion::PageUp(_) => -page,
            Motion::PageDown(_) => page,
            Motion::Top => isize::MIN,
            Motion::Bottom => isize::MAX,
            _ => return None,
        })
    }
}
