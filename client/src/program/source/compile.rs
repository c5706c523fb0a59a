//! Builds a source in any language, and tells a fault of the source from a fault of its compiler.

use super::build::{Build, Built, Settings, is_leetcode};
use super::files::{Source, SourceFile};
use super::languages::Kind;
use super::{javascript, jvm, native, python, tools};
use crate::exit::{Exit, Fatal, Outcome};
use crate::program::process::{self, Feed};
use crate::program::verdict::Judged;
use crate::program::{capture, symptoms};
use crate::sys::Access;
use parking_lot::Mutex;
use std::collections::BTreeMap;

pub fn build(source: &Source, mut settings: Settings) -> Outcome<Built> {
    settings.has_sanitizers |= is_leetcode(settings.judge) && has_sanitizers(source, settings);
    let named = |fatal| match fatal {
        Fatal::Error(_, cause) => Fatal::bad(format!("cannot build {}: {cause}", source.name)),
        other => other,
    };
    let built = compile(source, settings).map_err(named)?;
    if built.error.is_some() {
        try_empty_program(source, Settings { has_sanitizers: false, ..settings }).map_err(named)?;
    }
    Ok(built)
}

pub fn has_sanitizers(source: &Source, settings: Settings) -> bool {
    matches!(source.language.kind, Kind::C | Kind::Cpp)
        && try_empty_program(source, Settings { has_sanitizers: true, ..settings }).is_ok()
}

fn compile(source: &Source, settings: Settings) -> Outcome<Built> {
    let (language, mut build) = (source.language, Build::new(source, settings)?);
    let codes: Vec<_> = source.files.iter().map(SourceFile::code).collect();
    build.settings.is_warm &= !codes.iter().any(|code| code.mentions(language.not_warm));
    let has_harness = matches!(language.kind, Kind::Cpp | Kind::Java | Kind::Kotlin);
    let may_start = has_harness && build.leetcode_function.is_some()
        || codes.iter().any(|code| code.has_name("main"));
    let compiled = match language.kind {
        Kind::Python => python::check(&mut build),
        Kind::JavaScript => javascript::check(&mut build),
        _ if !may_start => Err(build.lack_of_main()),
        Kind::C | Kind::Cpp => native::c_family(&mut build),
        Kind::Rust => native::rust(&mut build),
        Kind::Go => native::go(&mut build),
        Kind::Java => jvm::java(&mut build),
        Kind::Kotlin => jvm::kotlin(&mut build),
    };
    let Build { mut built, access, settings, .. } = build;
    built.has_sanitizers = settings.has_sanitizers;
    built.warm.take_if(|_| !settings.is_warm);
    match compiled {
        Ok(fresh) => built.fresh = fresh,
        Err(Fatal::Error(Exit::Verdict, message)) => {
            let cause = if built.lacks_main { "it has no `main`" } else { "it does not compile" };
            let refusal = symptoms::refusal(&message).filter(|_| !settings.is_trusted);
            // Warnings would push the first error out of sight.
            let before_error = message.find("error: ").map_or("", |at| &message[..at]);
            let start = before_error.rfind('\n').filter(|_| before_error.contains("warning: "));
            let stderr = message[start.map_or(0, |at| at + 1)..].into();
            let reason = cause.to_owned() + &refusal.unwrap_or_default();
            built.error = Some(Judged { reason, stderr, ..Judged::default() });
        }
        Err(fatal) => return Err(fatal),
    }
    let access = Access { writable: Vec::new(), file_bytes: capture::LIMIT, ..access };
    for launch in built.warm.iter_mut().chain([&mut built.fresh]) {
        launch.access = (!settings.is_trusted).then(|| access.clone());
    }
    Ok(built)
}

/// Builds and runs a program that does nothing, once for each language. Tools that fail at that are
/// broken, whatever their words are.
fn try_empty_program(&Source { language, .. }: &Source, settings: Settings) -> Outcome {
    static TRIED: Mutex<BTreeMap<(Kind, bool), Outcome>> = Mutex::new(BTreeMap::new());
    let attempt = || {
        let name = format!("empty.{}", language.extensions[0]);
        let main = SourceFile::new(name.as_ref(), language.empty_program.as_bytes());
        let plain = Settings { is_warm: false, flags: "", recipe: None, ..settings };
        let built = compile(&Source::new(name.into(), main, Vec::new()), plain)?;
        let run = || process::run(&built.fresh, Feed::Text(""), tools::LIMITS);
        tools::check(&language.compiler.find()?.launch, &built.error.clone().map_or_else(run, Ok)?)
    };
    TRIED.lock().entry((language.kind, settings.has_sanitizers)).or_insert_with(attempt).clone()
}
