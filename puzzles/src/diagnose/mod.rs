//! Explains a program's wrong answers.
