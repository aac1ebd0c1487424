//! Follows the disk: [`Watcher`] says which files' contents changed, and [`Session`] reloads a
//! program when they are its own.

mod kernel;
mod own_files;
mod reload;
mod scope;
mod session;
mod settling;
mod survey;
mod watcher;

pub use own_files::OwnFiles;
pub use session::{Kind, News, Plan, Session};
pub use survey::Subject;
pub use watcher::{Sighting, Watcher};
