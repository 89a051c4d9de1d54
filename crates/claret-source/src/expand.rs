//! Pastes each header in place of its `#include`.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::computed::{Macros, number_macro, number_of};
use crate::directive::{Directive, Header, Test};
use crate::file::{Entry, File, Outline};
use crate::known::Known;
use crate::lines::split_identifier;
use crate::output::{Numbering, Output};
use crate::reader::{Place, Reader, Source};
use crate::{Error, MAX_BYTES, MAX_DEPTH, MAX_INCLUDES};

/// How many times a file may be open at once. Twice serves a file that includes itself as a
/// template, and cycles that a condition breaks.
const MAX_REENTRY: usize = 2;

struct Loaded {
    index: usize,
    file: File,
    place: Place,
    /// The macro that stands for its `#pragma once`. It is the same in every source, so that
    /// several sources can make one program.
    once_macro: String,
}

/// An open conditional.
struct Conditional<'a> {
    checkpoint: usize,
    marks: usize,
    /// The macro that the current branch needs undefined, if it is the only branch so far.
    not_defined: Option<&'a str>,
    /// Whether this is a guard that only its own file defines. If the compiler skips its body,
    /// it has been through that body before, so what the body defines is defined either way.
    is_guard: bool,
}

struct Expansion<'r> {
    reader: &'r Reader,
    loaded: Vec<Rc<Loaded>>,
    by_identity: HashMap<Place, usize>,
    lookups: HashMap<(usize, Header), Option<usize>>,
    open: Vec<usize>,
    /// How many of the open files lie at or outside the innermost guard. A cycle through those
    /// ends by itself.
    guarded: usize,
    includes: usize,
    /// How many open conditionals, guards apart, the compiler may skip.
    doubts: usize,
    certain_error: Option<String>,
    known: Known,
    output: Output,
    /// The files that leave an include to the compiler.
    unresolved: Vec<usize>,
    macros: Macros,
    /// The macros that an `#include MACRO` depends on.
    numbered: HashSet<String>,
}

pub(crate) fn expand(reader: &Reader, root: File, place: Place) -> Result<Source, Error> {
    let mut expansion = Expansion::new(reader);
    let root = expansion.add(root, reader.identify(&place), place);
    expansion.paste(root)?;
    // The definitions that an `#include MACRO` depends on come before it, so they need a second pass.
    if !expansion.numbered.is_empty() {
        expansion = Expansion {
            loaded: expansion.loaded,
            by_identity: expansion.by_identity,
            numbered: expansion.numbered,
            ..Expansion::new(reader)
        };
        expansion.paste(root)?;
    }
    Ok(expansion.finish())
}

impl<'r> Expansion<'r> {
    fn new(reader: &'r Reader) -> Self {
        let mut macros = Macros::default();
        for (name, value) in &reader.defines {
            let (name, parameters) = split_identifier(name);
            macros.add(name, &format!("{parameters} {value}"), 0);
        }
        Self {
            reader,
            loaded: Vec::new(),
            by_identity: HashMap::new(),
            lookups: HashMap::new(),
            open: Vec::new(),
            guarded: 0,
            includes: 0,
            doubts: 0,
            certain_error: None,
            known: Known::default(),
            output: Output::default(),
            unresolved: Vec::new(),
            macros,
            numbered: HashSet::new(),
        }
    }

    fn add(&mut self, file: File, identity: Place, place: Place) -> usize {
        let index = self.loaded.len();
        let mut hasher = DefaultHasher::new();
        (&identity, &file.text).hash(&mut hasher);
        let once_macro = format!("CLARET_ONCE_{:016X}", hasher.finish());
        self.by_identity.insert(identity, index);
        self.loaded.push(Rc::new(Loaded {
            index,
            file,
            place,
            once_macro,
        }));
        index
    }

    fn look_up(&mut self, header: &Header, from: &Loaded) -> Result<Option<usize>, Error> {
        let key = (from.index, header.clone());
        if let Some(&found) = self.lookups.get(&key) {
            return Ok(found);
        }
        let mut found = None;
        if let Some(place) = self.reader.find(header, &from.place) {
            let identity = self.reader.identify(&place);
            found = Some(match self.by_identity.get(&identity) {
                Some(&index) => index,
                None => self.add(self.reader.load(&place)?, identity, place),
            });
        }
        self.lookups.insert(key, found);
        Ok(found)
    }

    fn include(&mut self, header: &Header, from: &Loaded) -> Result<(), Error> {
        let name = || from.file.name.clone();
        self.includes += 1;
        if self.includes > MAX_INCLUDES {
            return Err(Error::TooManyIncludes { name: name() });
        }
        if self.open.len() > MAX_DEPTH {
            return Err(Error::TooDeep { name: name() });
        }
        let Some(index) = self.look_up(header, from)? else {
            let message = format!("cannot find the header {}", header.name);
            self.fail(&from.file, &message);
            return Ok(());
        };
        let unguarded = &self.open[self.guarded..];
        if unguarded.iter().filter(|&&open| open == index).count() < MAX_REENTRY {
            return self.paste(index);
        }
        let start = self.open.iter().rposition(|&open| open == index);
        let cycle: Vec<&str> = (self.open[start.unwrap_or(0)..].iter().chain([&index]))
            .map(|&open| self.loaded[open].file.name.as_str())
            .collect();
        let message = format!("include cycle without a guard: {}", cycle.join(" -> "));
        self.fail(&from.file, &message);
        Ok(())
    }

    /// Pastes each header that `operand` can name, under the condition on which it does.
    fn include_computed(&mut self, operand: &str, line: &str, from: &Loaded) -> Result<(), Error> {
        let candidates = self.macros.candidates(operand);
        let is_open = !candidates.is_empty();
        self.doubts += usize::from(is_open);
        for (index, candidate) in candidates.into_iter().enumerate() {
            let keyword = if index == 0 { "if" } else { "elif" };
            self.output.directive(keyword, &candidate.condition);
            self.numbered.extend(candidate.macros);
            let checkpoint = self.known.checkpoint();
            self.include(&candidate.header, from)?;
            self.known.roll_back(checkpoint);
        }
        self.output.text.extend(is_open.then_some("#else\n"));
        if self.reader.is_embedding {
            let message = format!(
                "cannot tell which header `{}` names, so it cannot be embedded; define the macro \
                 in the source or on the block, or load the file at run time",
                line.trim()
            );
            self.fail(&from.file, &message);
        } else {
            self.unresolved.push(from.index);
            self.output.text.push_str(line);
        }
        self.output.text.extend(is_open.then_some("#endif\n"));
        self.doubts -= usize::from(is_open);
        Ok(())
    }

    /// Notes a definition, and returns whether it had to add lines for that.
    fn note_definition(&mut self, name: &str, text: &str) -> bool {
        let number = number_of(text);
        self.macros.add(name, text, number);
        let is_numbered = self.numbered.contains(name);
        if is_numbered {
            let name = number_macro(name);
            self.output.directive("undef", &name);
            (self.output).directive("define", format_args!("{name} {number}"));
        }
        is_numbered
    }

    fn fail(&mut self, file: &File, message: &str) {
        self.output.error(message);
        if self.doubts == 0 && self.certain_error.is_none() {
            self.certain_error = Some(format!("{}: {message}", file.name));
        }
    }

    fn paste(&mut self, index: usize) -> Result<(), Error> {
        let loaded = Rc::clone(&self.loaded[index]);
        let outline = match &loaded.file.outline {
            Ok(outline) => outline,
            Err(flaw) => {
                let numbering = Numbering::new(&loaded.file.name);
                self.output.mark(&numbering, flaw.line);
                self.fail(&loaded.file, flaw.message);
                return Ok(());
            }
        };
        let is_wrapped = outline.has_pragma_once;
        if is_wrapped && self.known.is_defined(&loaded.once_macro) {
            return Ok(());
        }
        if is_wrapped {
            // Keeps the promise that the text starts with a mark.
            self.output.mark(&Numbering::new(&loaded.file.name), 1);
            self.output.directive("ifndef", &loaded.once_macro);
        }
        let guarded = self.guarded;
        self.open.push(index);
        self.paste_lines(&loaded, outline)?;
        self.open.pop();
        self.guarded = guarded;
        if is_wrapped {
            self.output.text.push_str("#endif\n");
        }
        Ok(())
    }

    fn paste_lines(&mut self, loaded: &Loaded, outline: &Outline) -> Result<(), Error> {
        let file = &loaded.file;
        let mut numbering = Numbering::new(&file.name);
        let mut conditionals: Vec<Conditional<'_>> = Vec::new();
        let (mut index, mut copied) = (0, 0);
        self.output.mark(&numbering, 1);

        while let Some(entry) = outline.entries.get(index) {
            self.copy(file, copied..entry.bytes.start)?;
            copied = entry.bytes.end;
            let is_verbatim = self.rewrite(entry, loaded)?;
            if is_verbatim {
                self.copy(file, entry.bytes.clone())?;
            }
            let mut needs_mark = !is_verbatim;
            match &entry.directive {
                Directive::If(test) => {
                    let guard = outline.is_guard(index).then_some((loaded.index, index + 1));
                    let conditional = self.open_conditional(test, guard);
                    self.doubts += usize::from(!conditional.is_guard);
                    conditionals.push(conditional);
                }
                Directive::Else(_) | Directive::Endif => {
                    if let Some(mut conditional) = conditionals.pop() {
                        needs_mark |= conditional.marks != self.output.marks;
                        let is_last = matches!(entry.directive, Directive::Endif);
                        self.close_branch(&mut conditional, is_last);
                        conditionals.extend((!is_last).then_some(conditional));
                    }
                }
                Directive::Define { name, text } => {
                    needs_mark |= self.note_definition(name, text);
                    self.known.define(name, (loaded.index, index));
                    if index > 0 && outline.is_guard(index - 1) {
                        self.guarded = self.open.len();
                    }
                }
                Directive::Undef(name) => self.known.undefine(name),
                Directive::PragmaOnce => {
                    self.known.assume(&loaded.once_macro);
                    self.guarded = self.open.len();
                }
                Directive::Line(number, name) => {
                    numbering.renumber(entry.lines.end, *number, name.as_ref());
                }
                Directive::Include(_) | Directive::ComputedInclude(_) => {}
            }
            if needs_mark {
                self.output.mark(&numbering, entry.lines.end);
            }

            index += 1;
            if let Directive::If(test) | Directive::Else(test) = &entry.directive
                && self.leave_out_branch(test)
            {
                // The compiler skips these lines too, so the next branch's mark must make up for them.
                self.output.marks += 1;
                index = entry.branch_end;
                copied = outline.entries[index].bytes.start;
            }
        }
        self.copy(file, copied..file.text.len())
    }

    fn copy(&mut self, file: &File, bytes: std::ops::Range<usize>) -> Result<(), Error> {
        if self.output.text.len() + bytes.len() > MAX_BYTES {
            let name = file.name.clone();
            return Err(Error::TooLarge { name });
        }
        self.output.text.push_str(&file.text[bytes]);
        Ok(())
    }

    /// Writes what stands in for a directive, or returns `true` if it goes to the compiler as it is.
    fn rewrite(&mut self, entry: &Entry, from: &Loaded) -> Result<bool, Error> {
        match &entry.directive {
            Directive::ComputedInclude(operand) => {
                self.include_computed(operand, &from.file.text[entry.bytes.clone()], from)?;
            }
            Directive::Include(header) => self.include(header, from)?,
            Directive::PragmaOnce => self.output.directive("define", &from.once_macro),
            Directive::If(Test::HasInclude(text)) | Directive::Else(Test::HasInclude(text)) => {
                self.answer_has_include(text, from);
            }
            _ => return Ok(true),
        }
        Ok(false)
    }

    /// Writes a condition with 1 or 0 for each `__has_include(header)`.
    fn answer_has_include(&mut self, directive: &str, from: &Loaded) {
        const OPERATOR: &str = "__has_include";
        let mut parts = directive.split(OPERATOR);
        let mut line = format!("#{}", parts.next().unwrap_or_default());
        for part in parts {
            let operand = part.trim_start().strip_prefix('(');
            let question = operand
                .and_then(|operand| Header::split(operand.trim_start()))
                .and_then(|(header, rest)| Some((header, rest.trim_start().strip_prefix(')')?)));
            match question {
                Some((header, rest)) => {
                    let exists = self.reader.find(&header, &from.place).is_some();
                    line.extend([if exists { " 1 " } else { " 0 " }, rest]);
                }
                None => {
                    self.unresolved.extend(operand.map(|_| from.index));
                    line.extend([OPERATOR, part]);
                }
            }
        }
        self.output.text.extend([&line, "\n"]);
    }

    fn open_conditional<'a>(
        &self,
        test: &'a Test,
        guard: Option<(usize, usize)>,
    ) -> Conditional<'a> {
        let not_defined = match test {
            Test::NotDefined(name) => Some(name.as_str()),
            _ => None,
        };
        Conditional {
            checkpoint: self.known.checkpoint(),
            marks: self.output.marks,
            not_defined,
            is_guard: (not_defined.zip(guard))
                .is_some_and(|(name, site)| self.known.belongs_to(name, site)),
        }
    }

    fn close_branch(&mut self, conditional: &mut Conditional<'_>, is_last: bool) {
        if conditional.is_guard {
            return;
        }
        self.doubts -= usize::from(is_last);
        // After `#ifndef X`, `#define X`, `#endif`, X is defined whichever way the test went.
        let settled =
            (conditional.not_defined.take()).filter(|name| is_last && self.known.is_defined(name));
        self.known.roll_back(conditional.checkpoint);
        if let Some(name) = settled {
            self.known.assume(name);
        }
    }

    /// Whether the compiler is sure to skip a branch, so that its headers need not be read.
    fn leave_out_branch(&mut self, test: &Test) -> bool {
        match test {
            Test::Never => true,
            Test::NotDefined(name) if self.open.len() > 1 && self.known.is_defined(name) => {
                // A guard defined by a build option can prove this wrong. That must not be silent.
                self.output.error(&format!(
                    "{name} should be defined by now; do not set or clear include guards from \
                     outside the source"
                ));
                true
            }
            _ => false,
        }
    }

    fn finish(self) -> Source {
        let path = |index: usize| match &self.loaded[index].place {
            Place::Disk(path) => Some(path.as_path()),
            Place::Memory(_) => None,
        };
        let mut search_dirs: Vec<PathBuf> = Vec::new();
        let beside = self.unresolved.iter().filter_map(|&i| path(i)?.parent());
        for dir in beside.chain(self.reader.include_dirs.iter().map(PathBuf::as_path)) {
            let dir = if dir == Path::new("") {
                Path::new(".")
            } else {
                dir
            };
            if !search_dirs.iter().any(|known| known == dir) {
                search_dirs.push(dir.to_owned());
            }
        }
        Source {
            files: (0..self.loaded.len())
                .filter_map(path)
                .map(Path::to_owned)
                .collect(),
            search_dirs,
            certain_error: self.certain_error,
            is_self_contained: self.unresolved.is_empty() || self.reader.is_embedding,
            text: self.output.text,
        }
    }
}
