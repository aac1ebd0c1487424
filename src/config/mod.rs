//! Settings that the user keeps.
