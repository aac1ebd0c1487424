//! The IDE: state, actions, update and drawing.
