//! The one description of a drawing. `svg.rs` and `tikz.rs` write it out.

use unicode_width::UnicodeWidthChar;

/// Red, green and blue, as in `0x0072b2`.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub u32);

// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
pub const BLUE: Colour = Colour(0x0072b2);
pub const ORANGE: Colour = Colour(0xe69f00);
pub const VERMILION: Colour = Colour(0xd55e00);
pub const PALE_BLUE: Colour = Colour(0xe1f0fa);
// A problem without its answer has only these.
pub const INK: Colour = Colour(0x000000);
pub const GREY: Colour = Colour(0x666666);
pub const RULE: Colour = Colour(0xcccccc);
pub const PALE_GREY: Colour = Colour(0xf2f2f2);
pub const PAPER: Colour = Colour(0xffffff);

/// A place on the page as (x, y), with y growing downwards, or a size as (width, height). The unit is a pixel.
pub type Point = (f64, f64);

/// A finished figure. Its shapes lie between the origin and `size`, and later ones cover earlier ones.
#[derive(Clone, PartialEq)]
pub struct Drawing {
    pub title: String,
    pub size: Point,
    pub shapes: Vec<Shape>,
}

/// One thing in a drawing.
#[derive(Clone, PartialEq)]
pub enum Shape {
    /// `radius` rounds its corners.
    Rectangle {
        corner: Point,
        size: Point,
        radius: f64,
        style: Style,
    },
    Circle {
        middle: Point,
        radius: f64,
        style: Style,
    },
    /// A line through the points, which is closed if it is filled.
    Line {
        points: Vec<Point>,
        style: Style,
    },
    /// Many rectangles, each as its corner and its size.
    Blocks {
        blocks: Vec<[Point; 2]>,
        style: Style,
    },
    /// Many straight lines. One of no length is a dot.
    Segments {
        ends: Vec<[Point; 2]>,
        style: Style,
    },
    /// `at` is on the baseline.
    Text {
        at: Point,
        anchor: Anchor,
        size: f64,
        colour: Colour,
        font: Font,
        text: String,
    },
    Group {
        offset: Point,
        shapes: Vec<Shape>,
    },
}

/// How a shape is filled and outlined.
#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub fill: Option<Colour>,
    /// The colour and the width of the outline.
    pub stroke: Option<(Colour, f64)>,
    pub is_dashed: bool,
    pub opacity: f64,
}

/// The part of a text that lies at its point.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
}

/// A typeface. Which font stands for it is left to the format.
#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    Plain,
    Bold,
    Monospace,
}

pub fn fill(colour: Colour) -> Style {
    Style { fill: Some(colour), stroke: None, is_dashed: false, opacity: 1.0 }
}

pub fn outlined(inside: Colour, colour: Colour, width: f64) -> Style {
    Style { stroke: Some((colour, width)), ..fill(inside) }
}

pub fn stroke(colour: Colour, width: f64) -> Style {
    Style { fill: None, ..outlined(colour, colour, width) }
}

impl Style {
    pub fn dashed(self) -> Self {
        Self { is_dashed: true, ..self }
    }
}

/// About how wide `text` is at `size`, in any of the fonts.
pub fn text_width(text: &str, size: f64) -> f64 {
    let width = |letter: char| match letter {
        'M' | 'W' | 'm' | 'w' | '%' | '@' | '#' => 0.95,
        'A'..='Z' | '&' | '+' | '=' | '<' | '>' => 0.75,
        _ => 0.6 * letter.width().unwrap_or(1) as f64,
    };
    size * text.chars().map(width).sum::<f64>()
}

/// The greatest x and the greatest y among `points`, from the origin.
pub fn extent(points: impl IntoIterator<Item = Point>) -> Point {
    points.into_iter().fold((0.0, 0.0), |far, at| (far.0.max(at.0), far.1.max(at.1)))
}
