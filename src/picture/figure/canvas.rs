//! Collects the shapes of a figure, and frames them with a title and a legend.

use super::drawing::*;
use crate::base::source::wording::shorten;

const MARGIN: f64 = 20.0;
/// Around a figure without a frame, for the widths of its outlines.
const NARROW_MARGIN: f64 = 3.0;

/// A figure that is being drawn, with its legend and the remarks below it.
#[derive(Default)]
pub struct Canvas {
    shapes: Vec<Shape>,
    /// What is drawn lies between the origin and this.
    pub size: Point,
    legend: Vec<(Canvas, String)>,
    remarks: Vec<String>,
}

impl Canvas {
    pub fn add(&mut self, shape: Shape) {
        self.shapes.push(shape);
    }

    pub fn rectangle(&mut self, corner: Point, size: Point, radius: f64, style: Style) {
        self.add(Shape::Rectangle { corner, size, radius, style });
    }

    pub fn circle(&mut self, middle: Point, radius: f64, style: Style) {
        self.add(Shape::Circle { middle, radius, style });
    }

    pub fn line(&mut self, points: &[Point], colour: Colour, width: f64) {
        self.add(Shape::Line { points: points.into(), style: stroke(colour, width) });
    }

    /// `text` with its middle at the point.
    pub fn text(&mut self, (x, y): Point, size: f64, colour: Colour, font: Font, text: &str) {
        let at = (x, y + 0.35 * size);
        self.add(Shape::Text { at, anchor: Anchor::Middle, size, colour, font, text: text.into() });
    }

    /// `text` with the middle of its left edge at the point.
    pub fn text_from(&mut self, (x, y): Point, size: f64, colour: Colour, font: Font, text: &str) {
        let at = (x, y + 0.35 * size);
        self.add(Shape::Text { at, anchor: Anchor::Start, size, colour, font, text: text.into() });
    }

    /// Text on a patch of paper, to be read over lines.
    pub fn label(&mut self, (x, y): Point, size: f64, colour: Colour, text: &str) {
        let width = text_width(text, size) + 4.0;
        self.rectangle((x - width / 2.0, y - 0.6 * size), (width, 1.2 * size), 3.0, fill(PAPER));
        self.text((x, y), size, colour, Font::Plain, text);
    }

    /// Draws a number in a small disc.
    pub fn badge(&mut self, at: Point, number: &str) {
        self.circle(at, 10.0, outlined(BLUE, PAPER, 1.2));
        self.text(at, if number.len() > 2 { 9.0 } else { 11.0 }, PAPER, Font::Bold, number);
    }

    /// Moves all that has been drawn so far.
    pub fn shift(&mut self, offset: Point) {
        self.shapes = vec![Shape::Group { offset, shapes: std::mem::take(&mut self.shapes) }];
    }

    /// Adds to the legend. `symbol` draws around the origin, within 10 units.
    pub fn key(&mut self, meaning: &str, symbol: impl FnOnce(&mut Self)) {
        let mut canvas = Self::default();
        symbol(&mut canvas);
        self.legend.push((canvas, meaning.into()));
    }

    pub fn remark(&mut self, remark: Option<String>) {
        self.remarks.extend(remark);
    }

    /// The figure alone, for a page whose text says what it shows.
    pub fn unframed(self) -> Drawing {
        self.with_margin("figure", NARROW_MARGIN)
    }

    /// The figure under its title, and above its legend.
    pub fn framed(self, title: &str, subtitle: &str) -> Drawing {
        let (title, size) = (shorten(title, 100), self.size);
        let texts = [text_width(&title, 17.0), text_width(subtitle, 13.0)];
        let width =
            self.remarks.iter().map(|remark| text_width(remark, 11.0)).chain(texts).fold(size.0.max(300.0), f64::max);
        let mut page = Self::default();
        page.text_from((0.0, 6.0), 17.0, INK, Font::Bold, &title);
        page.text_from((0.0, 28.0), 13.0, GREY, Font::Plain, subtitle);
        let top = if subtitle.is_empty() { 28.0 } else { 48.0 };
        page.add(Shape::Group { offset: (((width - size.0) / 2.0).round(), top), shapes: self.shapes });
        let (mut x, mut y) = (f64::INFINITY, top + size.1 + 2.0);
        for (symbol, meaning) in self.legend {
            let needed = 36.0 + text_width(&meaning, 11.5);
            if x + needed > width + 12.0 {
                (x, y) = (0.0, y + 22.0);
            }
            page.add(Shape::Group { offset: (x + 10.0, y), shapes: symbol.shapes });
            page.text_from((x + 25.0, y), 12.0, INK, Font::Plain, &meaning);
            x += needed;
        }
        for remark in self.remarks {
            y += 20.0;
            page.text_from((0.0, y), 12.0, GREY, Font::Plain, &remark);
        }
        page.size = (width, y);
        page.with_margin(&title, MARGIN)
    }

    fn with_margin(mut self, title: &str, margin: f64) -> Drawing {
        self.shift((margin, margin));
        let size = ((self.size.0 + 2.0 * margin).ceil(), (self.size.1 + 2.0 * margin).ceil());
        Drawing { title: title.into(), size, shapes: self.shapes }
    }
}
