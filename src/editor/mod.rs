//! Text, undo, highlighting and saving. Knows no terminal and no JVM.
