//! Writes a drawing as a TikZ picture, which needs no TikZ library.

use super::drawing::{Anchor, Colour, Drawing, Font, Point, Shape, Style};
use crate::picture::latex::latex_text;

/// A pixel in points, and the most points that a picture may be wide and high.
const PIXEL: f64 = 0.75;
const LARGEST: Point = (450.0, 380.0);
/// Texts are set at this size and then scaled, as LaTeX's standard fonts come in only a few.
const FONT_SIZE: f64 = 10.0;

/// A writer of TikZ commands, with the length of a pixel in points.
struct Tikz {
    pixel: f64,
}

impl Drawing {
    pub fn tikz(&self) -> String {
        let pixel = PIXEL.min(LARGEST.0 / self.size.0).min(LARGEST.1 / self.size.1);
        format!(
            "\\begin{{tikzpicture}}[x={pixel:.4}pt, y=-{pixel:.4}pt, line cap=round, line join=round, inner sep=0pt,\n  \
             font=\\fontsize{{{FONT_SIZE}}}{{12}}\\sffamily]\n\\useasboundingbox (0,0) rectangle {};\n{}\\end{{tikzpicture}}",
            point(&self.size),
            Tikz { pixel }.commands(&self.shapes)
        )
    }
}

impl Tikz {
    fn commands(&self, shapes: &[Shape]) -> String {
        shapes.iter().map(|shape| self.command(shape) + "\n").collect()
    }

    fn command(&self, shape: &Shape) -> String {
        match shape {
            Shape::Rectangle { corner, size, radius, style } => {
                let rounding = format!("[rounded corners={:.2}pt]", radius * self.pixel);
                self.path(style, [rounding, rectangle(&[*corner, *size])])
            }
            Shape::Circle { middle, radius, style } => {
                self.path(style, [format!("{} circle[radius={:.2}pt]", point(middle), radius * self.pixel)])
            }
            Shape::Line { points, style } => {
                let corners = points.iter().map(point).chain(style.fill.map(|_| "cycle".into()));
                self.path(style, [corners.collect::<Vec<_>>().join(" -- ")])
            }
            Shape::Blocks { blocks, style } => self.path(style, blocks.iter().map(rectangle)),
            Shape::Segments { ends, style } => {
                self.path(style, ends.iter().map(|[from, to]| format!("{} -- {}", point(from), point(to))))
            }
            Shape::Text { at, anchor, size, colour: ink, font, text } => {
                let anchor = if *anchor == Anchor::Middle { "base" } else { "base west" };
                let text = match font {
                    Font::Plain => latex_text(text),
                    Font::Bold => format!("\\textbf{{{}}}", latex_text(text)),
                    Font::Monospace => format!("\\texttt{{{}}}", latex_text(text).replace(' ', "~")),
                };
                let (ink, scale) = (colour(*ink), size * self.pixel / FONT_SIZE);
                format!("\\node[anchor={anchor}, text={ink}, scale={scale:.2}] at {} {{{text}}};", point(at))
            }
            Shape::Group { offset, shapes } => {
                format!("\\begin{{scope}}[shift={{{}}}]\n{}\\end{{scope}}", point(offset), self.commands(shapes))
            }
        }
    }

    fn path(&self, style: &Style, pieces: impl IntoIterator<Item = String>) -> String {
        let outline =
            |(ink, width): (Colour, f64)| format!("draw={}, line width={:.2}pt", colour(ink), width * self.pixel);
        let options = [
            style.fill.map(|inside| format!("fill={}", colour(inside))),
            style.stroke.map(outline),
            style.is_dashed.then(|| "dashed".into()),
            (style.opacity < 1.0).then(|| format!("opacity={}", style.opacity)),
        ];
        let options: Vec<String> = options.into_iter().flatten().collect();
        format!("\\path[{}] {};", options.join(", "), Vec::from_iter(pieces).join("\n  "))
    }
}

fn point((x, y): &Point) -> String {
    format!("({x:.1},{y:.1})")
}

fn rectangle([corner, size]: &[Point; 2]) -> String {
    format!("{} rectangle +{}", point(corner), point(size))
}

fn colour(Colour(rgb): Colour) -> String {
    let [_, red, green, blue] = rgb.to_be_bytes();
    if red == green && green == blue {
        format!("black!{}", u32::from(255 - red) * 100 / 255)
    } else {
        format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
    }
}
