//! Builds a source in any language, and tells a fault of the source from a fault of its compiler.

use super::build::{Build, BuildError, Built, Executable, Settings, Variant, is_leetcode};
use super::files::{Source, SourceFile};
use super::languages::{Kind, Language};
use super::{javascript, jvm, native, python, tools};
use crate::exit::{Fatal, Outcome};
use crate::program::process::{self, Ending, Feed};
use crate::program::symptoms;
use crate::program::verdict::Judged;
use parking_lot::Mutex;
use std::collections::BTreeMap;

/// A source that does not compile gives its verdict in place of an executable.
pub fn build(
    source: &Source,
    settings: Settings,
    mut variant: Variant,
) -> Outcome<(Built, Result<Executable, Judged>)> {
    let language = source.language;
    variant.has_sanitizers |= is_leetcode(settings.judge) && has_sanitizers(language, settings);
    let mut build = Build::new(source, settings, variant)?;
    let named = |fatal| match fatal {
        Fatal::Error(_, cause) => Fatal::bad(format!("cannot build {}: {cause}", source.name)),
        other => other,
    };
    let message = match compile(&mut build) {
        Ok(executable) => return Ok((build.built, Ok(executable))),
        Err(BuildError::Fatal(fatal)) => return Err(named(fatal)),
        Err(BuildError::Rejected(message)) => message,
    };
    try_empty_program(language, settings, false).map_err(named)?;
    let cause = if build.built.lacks_main { "it has no `main`" } else { "it does not compile" };
    let refusal = symptoms::refusal(&message).filter(|_| !settings.is_trusted);
    let reason = refusal.map_or(cause.into(), |refusal| format!("{cause}; {refusal}"));
    // Warnings would push the first error out of sight.
    let before_error = message.find("error: ").map_or("", |at| &message[..at]);
    let start = before_error.rfind('\n').filter(|_| before_error.contains("warning: "));
    let stderr = message[start.map_or(0, |at| at + 1)..].into();
    Ok((build.built, Err(Judged { reason, stderr, ..Judged::default() })))
}

pub fn has_sanitizers(language: &'static Language, settings: Settings) -> bool {
    matches!(language.kind, Kind::C | Kind::Cpp)
        && try_empty_program(language, settings, true).is_ok()
}

fn compile(build: &mut Build) -> Result<Executable, BuildError> {
    match build.language.kind {
        Kind::C | Kind::Cpp => native::c_family(build),
        Kind::Rust => native::rust(build),
        Kind::Go => native::go(build),
        Kind::Java => jvm::java(build),
        Kind::Kotlin => jvm::kotlin(build),
        Kind::Python => python::check(build),
        Kind::JavaScript => javascript::check(build),
    }
}

/// Builds and runs a program that does nothing, once. Tools that fail at that are broken, whatever
/// their words are.
fn try_empty_program(language: &'static Language, settings: Settings, sanitize: bool) -> Outcome {
    static TRIED: Mutex<BTreeMap<(&str, bool), Outcome>> = Mutex::new(BTreeMap::new());
    let attempt = || {
        let main = SourceFile { path: "empty".into(), text: language.empty_program.into() };
        let source = Source::new("an empty program".into(), language, main, Vec::new());
        let variant = Variant { has_sanitizers: sanitize, ..Variant::default() };
        let plain = Settings { is_warm: false, recipe: None, ..settings };
        let mut build = Build::new(&source, plain, variant)?;
        let message = match compile(&mut build) {
            Ok(executable) => match process::run(&executable.fresh, Feed::Text(""), tools::LIMITS)?
            {
                run if matches!(run.ending, Ending::Success) => return Ok(()),
                run => run.stderr.start(),
            },
            Err(BuildError::Rejected(message)) => message,
            Err(BuildError::Fatal(fatal)) => return Err(fatal),
        };
        let cause = symptoms::refusal(&message).filter(|_| !settings.is_trusted).unwrap_or(message);
        Err(tools::does_not_work(&language.compiler.find()?.launch, &cause))
    };
    TRIED.lock().entry((language.name, sanitize)).or_insert_with(attempt).clone()
}
