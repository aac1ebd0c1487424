//! A compiled program.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Landmarks;

/// All that a runner needs to start a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    /// In the order of their names.
    pub classes: Vec<Class>,
    /// Jars and folders; the source root is the last.
    pub class_path: Vec<PathBuf>,
    pub main: Option<MainMethod>,
    /// By source.
    pub landmarks: BTreeMap<PathBuf, Landmarks>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    /// The binary name, such as `shop.Cart$Line`.
    pub name: String,
    pub source: PathBuf,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MainMethod {
    pub class: String,
    pub is_static: bool,
    pub takes_arguments: bool,
}

/// How a compile came by its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Made {
    Whole,
    /// Only the edited method was compiled. A whole compile follows once typing pauses.
    Spliced,
    /// Whole, and found equal to the spliced result of the same text.
    Confirmed,
    /// An earlier jlive compiled it whole, and kept it on the disk.
    Kept,
}
