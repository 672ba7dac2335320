//! Writes a drawing as SVG. Styles are attributes, not CSS, as word processors ignore style sheets.

use super::drawing::{Anchor, Colour, Drawing, Font, PAPER, Point, Shape, Style};
use crate::picture::text::escaped;

impl Drawing {
    pub fn svg(&self) -> String {
        let (width, height) = self.size;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"Helvetica, Arial, sans-serif\" role=\"img\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n{}</svg>\n",
            escaped(&self.title),
            colour(Some(PAPER)),
            elements(&self.shapes)
        )
    }
}

/// Whether `text` begins as a figure does. A drawing program that saves it changes that.
pub fn is_figure(text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or("");
    first_line.starts_with("<svg xmlns=") && first_line.ends_with("Arial, sans-serif\" role=\"img\">")
}

fn elements(shapes: &[Shape]) -> String {
    shapes.iter().map(|shape| element(shape) + "\n").collect()
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Rectangle { corner: (x, y), size: (width, height), radius, style } => {
            let place = format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#);
            format!(r#"<rect {place} rx="{radius:.1}" {}/>"#, attributes(style))
        }
        Shape::Circle { middle: (x, y), radius, style } => {
            format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {}/>"#, attributes(style))
        }
        Shape::Line { points, style } => {
            let name = if style.fill.is_some() { "polygon" } else { "polyline" };
            let points = points.iter().map(point).collect::<Vec<_>>().join(" ");
            format!(
                r#"<{name} points="{points}" {} stroke-linejoin="round" stroke-linecap="round"/>"#,
                attributes(style)
            )
        }
        Shape::Blocks { blocks, style } => {
            let block = |[(x, y), (width, height)]: &[Point; 2]| format!("M{x} {y}h{width}v{height}h-{width}z");
            let outline: String = blocks.iter().map(block).collect();
            format!(r#"<path d="{outline}" {} shape-rendering="crispEdges"/>"#, attributes(style))
        }
        Shape::Segments { ends, style } => {
            let lines: String = ends.iter().map(|[from, to]| format!("M{}L{}", point(from), point(to))).collect();
            format!(r#"<path d="{lines}" {} stroke-linecap="round"/>"#, attributes(style))
        }
        Shape::Text { at: (x, y), anchor, size, colour: ink, font, text } => {
            let anchor = if *anchor == Anchor::Middle { r#" text-anchor="middle""# } else { "" };
            let font = match font {
                Font::Plain => "",
                Font::Bold => r#" font-weight="bold""#,
                Font::Monospace => {
                    r#" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" xml:space="preserve""#
                }
            };
            let (ink, text) = (colour(Some(*ink)), escaped(text));
            format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{ink}"{anchor}{font}>{text}</text>"#)
        }
        Shape::Group { offset: (x, y), shapes } => {
            format!("<g transform=\"translate({x:.0} {y:.0})\">\n{}</g>", elements(shapes))
        }
    }
}

fn point((x, y): &Point) -> String {
    format!("{x:.1},{y:.1}")
}

fn colour(colour: Option<Colour>) -> String {
    colour.map_or("none".into(), |Colour(rgb)| format!("#{rgb:06x}"))
}

fn attributes(style: &Style) -> String {
    let mut text = format!(r#"fill="{}""#, colour(style.fill));
    if let Some((ink, width)) = style.stroke {
        text += &format!(r#" stroke="{}" stroke-width="{width:.2}""#, colour(Some(ink)));
    }
    if style.is_dashed {
        text += r#" stroke-dasharray="5 3""#;
    }
    if style.opacity < 1.0 {
        text += &format!(r#" opacity="{}""#, style.opacity);
    }
    text
}
