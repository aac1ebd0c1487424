//! Finding a JDK.
