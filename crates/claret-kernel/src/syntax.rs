//! The syntax tree of a device function, read from the text that the macros write.
//!
//! The text is words. Variables are numbered, and a *site* is the number of something that only
//! rustc knew: a type, a constant's value or a callee.

use claret_form::{Format, Scalar};

use crate::data::scalar_named;

pub(crate) type Site = usize;
type Child = Box<Expr>;

#[derive(Debug)]
pub(crate) struct Body {
    pub is_unsafe: bool,
    pub parameters: Vec<Pattern>,
    pub block: Expr,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub line: u32,
    pub kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// With no type, it takes that of whatever it is used with.
    Literal(&'static str, Option<Typing>),
    Constant(Site),
    Local(usize),
    None,
    Some(Child),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    Repeat(Child, Site),
    Struct(Vec<(&'static str, Expr)>, Option<Child>, Site),
    Range(Option<Child>, Option<Child>, bool),
    Field(Child, &'static str),
    Index(Child, Child),
    Deref(Child, Option<Site>),
    Borrow(bool, Child),
    Cast(Child, Typing),
    Unary(claret_form::Unary, Child, Option<Site>),
    Binary(&'static str, Child, Child, Option<Site>),
    Assign(Child, Child),
    Update(&'static str, Child, Child, Option<Site>),
    Call(&'static str, Vec<Expr>, Site),
    Method(&'static str, Child, Vec<Expr>, Site),
    Invoke(Child, Vec<Expr>),
    Closure(std::rc::Rc<Closure>),
    Block(Vec<Expr>),
    Unsafe(Child),
    Labelled(Child),
    Discard(Child),
    Let(Box<Let>),
    If(Child, Child, Option<Child>),
    /// `let` in a condition.
    Matches(Child, Box<Pattern>),
    Match(Child, Vec<Arm>),
    Loop(Option<Child>, Child),
    For(Box<For>),
    /// Counts outwards through the loops and labelled blocks.
    Break(usize, Option<Child>),
    Continue(usize),
    Return(Option<Child>),
    Try(Child),
    Print(Vec<Expr>, Vec<Piece>),
    Panic(Vec<Expr>, Vec<Piece>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Typing {
    Named(Scalar),
    At(Site),
}

#[derive(Debug)]
pub(crate) struct Let {
    pub value: Option<Expr>,
    pub otherwise: Option<Expr>,
    /// How many `&`s its stated type starts with.
    pub references: usize,
    pub pattern: Pattern,
}

#[derive(Debug)]
pub(crate) struct Closure {
    pub parameters: Vec<Pattern>,
    pub body: Expr,
    /// The variables that it takes copies of.
    pub moved: Vec<usize>,
    /// More of those, which it may change.
    pub state: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug)]
pub(crate) struct For {
    pub is_unrolled: bool,
    pub source: Expr,
    pub pattern: Pattern,
    pub body: Expr,
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Any,
    /// The variable, whether it is `ref`, and what follows an `@`.
    Bind(usize, bool, Box<Pattern>),
    ByValue(Box<Pattern>),
    Equal(Expr),
    Between(Option<Expr>, Option<Expr>, bool),
    Deref(Box<Pattern>),
    None,
    Some(Box<Pattern>),
    /// The patterns before a `..`, and those after it if there is one.
    Sequence(Vec<Pattern>, Option<Vec<Pattern>>),
    Fields(Vec<(&'static str, Pattern)>),
    Either(Vec<Pattern>),
}

#[derive(Debug)]
pub(crate) enum Piece {
    Text(&'static str),
    Figure(usize, Format),
}

impl Body {
    pub(crate) fn read(text: &'static str) -> Option<Self> {
        let mut words = Words(text);
        Some(Self {
            is_unsafe: words.read()?,
            parameters: words.read()?,
            block: words.read()?,
        })
    }
}

struct Words(&'static str);

impl Words {
    fn read<T: Read>(&mut self) -> Option<T> {
        T::read(self)
    }

    fn word(&mut self) -> Option<&'static str> {
        let word;
        (word, self.0) = self.0.split_once(' ')?;
        Some(word)
    }
}

trait Read: Sized {
    fn read(words: &mut Words) -> Option<Self>;
}

macro_rules! readers {
    ($w:ident; $($ty:ty => $read:expr;)*) => {$(
        impl Read for $ty {
            fn read($w: &mut Words) -> Option<Self> {
                Some($read)
            }
        }
    )*};
}

readers! { w;
    &'static str => w.word()?;
    usize => w.word()?.parse().ok()?;
    bool => w.word()? == "1";
    Typing => typing(w.word()?)?;
    Expr => Expr { line: w.word()?.parse().ok()?, kind: w.read()? };
    Arm => Arm { pattern: w.read()?, guard: w.read()?, body: w.read()? };
    Let => Let { value: w.read()?, otherwise: w.read()?, references: w.read()?, pattern: w.read()? };
    For => For { is_unrolled: w.read()?, source: w.read()?, pattern: w.read()?, body: w.read()? };
    Closure => Closure { parameters: w.read()?, body: w.read()?, moved: w.read()?, state: w.read()? };
}

fn typing(word: &str) -> Option<Typing> {
    (scalar_named(word).map(Typing::Named)).or(word.parse().ok().map(Typing::At))
}

impl<T: Read> Read for Box<T> {
    fn read(words: &mut Words) -> Option<Self> {
        words.read().map(Self::new)
    }
}

impl<T: Read> Read for Option<T> {
    fn read(words: &mut Words) -> Option<Self> {
        Some(if words.read()? {
            Some(words.read()?)
        } else {
            None
        })
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(words: &mut Words) -> Option<Self> {
        (0..words.read::<usize>()?).map(|_| words.read()).collect()
    }
}

impl<A: Read, B: Read> Read for (A, B) {
    fn read(words: &mut Words) -> Option<Self> {
        Some((words.read()?, words.read()?))
    }
}

impl Read for Kind {
    fn read(w: &mut Words) -> Option<Self> {
        Some(match w.word()? {
            "literal" => Self::Literal(w.read()?, typing(w.word()?)),
            "constant" => Self::Constant(w.read()?),
            "local" => Self::Local(w.read()?),
            "none" => Self::None,
            "some" => Self::Some(w.read()?),
            "tuple" => Self::Tuple(w.read()?),
            "array" => Self::Array(w.read()?),
            "repeat" => Self::Repeat(w.read()?, w.read()?),
            "struct" => Self::Struct(w.read()?, w.read()?, w.read()?),
            "range" => Self::Range(w.read()?, w.read()?, w.read()?),
            "field" => Self::Field(w.read()?, w.read()?),
            "index" => Self::Index(w.read()?, w.read()?),
            "deref" => Self::Deref(w.read()?, w.read()?),
            "borrow" => Self::Borrow(w.read()?, w.read()?),
            "cast" => Self::Cast(w.read()?, w.read()?),
            "neg" => Self::Unary(claret_form::Unary::Neg, w.read()?, w.read()?),
            "not" => Self::Unary(claret_form::Unary::Not, w.read()?, w.read()?),
            "binary" => Self::Binary(w.read()?, w.read()?, w.read()?, w.read()?),
            "assign" => Self::Assign(w.read()?, w.read()?),
            "update" => Self::Update(w.read()?, w.read()?, w.read()?, w.read()?),
            "call" => Self::Call(w.read()?, w.read()?, w.read()?),
            "method" => Self::Method(w.read()?, w.read()?, w.read()?, w.read()?),
            "invoke" => Self::Invoke(w.read()?, w.read()?),
            "closure" => Self::Closure(w.read::<Closure>()?.into()),
            "block" => Self::Block(w.read()?),
            "unsafe" => Self::Unsafe(w.read()?),
            "labelled" => Self::Labelled(w.read()?),
            "discard" => Self::Discard(w.read()?),
            "let" => Self::Let(w.read()?),
            "if" => Self::If(w.read()?, w.read()?, w.read()?),
            "matches" => Self::Matches(w.read()?, w.read()?),
            "match" => Self::Match(w.read()?, w.read()?),
            "loop" => Self::Loop(w.read()?, w.read()?),
            "for" => Self::For(w.read()?),
            "break" => Self::Break(w.read()?, w.read()?),
            "continue" => Self::Continue(w.read()?),
            "return" => Self::Return(w.read()?),
            "try" => Self::Try(w.read()?),
            "print" => Self::Print(w.read()?, w.read()?),
            "panic" => Self::Panic(w.read()?, w.read()?),
            _ => return None,
        })
    }
}

impl Read for Pattern {
    fn read(w: &mut Words) -> Option<Self> {
        Some(match w.word()? {
            "any" => Self::Any,
            "bind" => Self::Bind(w.read()?, w.read()?, w.read()?),
            "by_value" => Self::ByValue(w.read()?),
            "equal" => Self::Equal(w.read()?),
            "between" => Self::Between(w.read()?, w.read()?, w.read()?),
            "deref" => Self::Deref(w.read()?),
            "none" => Self::None,
            "some" => match w.read()? {
                Self::Sequence(mut first, last) => {
                    let only = first.pop().or(last.and_then(|mut last| last.pop()));
                    Self::Some(Box::new(only.unwrap_or(Self::Any)))
                }
                _ => return None,
            },
            "sequence" => Self::Sequence(w.read()?, w.read()?),
            "fields" => Self::Fields(w.read()?),
            "either" => Self::Either(w.read()?),
            _ => return None,
        })
    }
}

impl Read for Piece {
    fn read(w: &mut Words) -> Option<Self> {
        if w.word()? == "text" {
            let (len, text) = (w.read()?, w.0);
            w.0 = text.get(len + 1..)?;
            return text.get(..len).map(Self::Text);
        }
        let position = w.read()?;
        let format = match w.word()? {
            "hexadecimal" => Format::Hexadecimal,
            "decimals" => Format::Decimals(w.word()?.parse().ok()?),
            _ => Format::Plain,
        };
        Some(Self::Figure(position, format))
    }
}
