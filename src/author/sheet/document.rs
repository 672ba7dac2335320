//! A sheet or a key, in no format yet. All its texts are plain, and each format escapes them.

use crate::picture::Drawing;

/// A question sheet, or its key.
pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
}

/// One part of a document.
#[derive(Clone, PartialEq)]
pub enum Block {
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    Figure(Drawing),
    /// A marked place for the instructor's words, with what they have to say.
    Gap(String),
    Question {
        number: usize,
        text: String,
        reply: Reply,
    },
    /// Its last column takes most of the width.
    Table {
        headings: [&'static str; 3],
        rows: Vec<[String; 3]>,
    },
}

/// What follows a question.
#[derive(Clone, PartialEq)]
pub enum Reply {
    /// Room for so many lines of handwriting.
    Room(usize),
    Answer(String),
}

/// Something that a sheet has to say.
#[derive(Clone, PartialEq)]
pub enum Statement {
    Sentence(String),
    /// Only the instructor can put it into words. The text says what it is.
    Gap(String),
}

impl<T: Into<String>> From<T> for Statement {
    fn from(sentence: T) -> Self {
        Self::Sentence(sentence.into())
    }
}

/// What a marked place begins with.
pub const GAP_LABEL: &str = "For the instructor";
