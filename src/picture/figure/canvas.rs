//! Collects SVG elements, and frames them with a title and a legend.
//!
//! Styles are attributes, not CSS, as word processors and LaTeX converters ignore style sheets.

use unicode_width::UnicodeWidthStr;

use crate::base::source::wording::shorten;
use crate::picture::text::escaped;

// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
pub const BLUE: &str = "#0072b2";
pub const ORANGE: &str = "#e69f00";
pub const VERMILION: &str = "#d55e00";
pub const PALE_BLUE: &str = "#e1f0fa";
pub const INK: &str = "#1f2933";
pub const GREY: &str = "#66717e";
pub const RULE: &str = "#c5ccd4";
pub const PAPER: &str = "#ffffff";

pub const BOLD: &str = r#"font-weight="bold""#;
pub const MONOSPACE: &str = r#"font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" xml:space="preserve""#;
const MARGIN: f64 = 20.0;

/// A place on the page as (x, y), with y growing downwards, or a size as (width, height).
pub type Point = (f64, f64);

/// An SVG figure that is being drawn, with its legend and the remarks below it.
#[derive(Default)]
pub struct Canvas {
    body: String,
    legend: Vec<(Canvas, String)>,
    remarks: Vec<String>,
}

/// About how wide `text` is at `size`.
pub fn text_width(text: &str, size: f64) -> f64 {
    text.width() as f64 * size * 0.6
}

pub fn fill(colour: &str) -> String {
    format!(r#"fill="{colour}""#)
}

pub fn outlined(inside: &str, colour: &str, width: f64) -> String {
    format!(r#"fill="{inside}" stroke="{colour}" stroke-width="{width:.2}""#)
}

impl Canvas {
    pub fn element(&mut self, element: String) {
        self.body += &element;
        self.body.push('\n');
    }

    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, radius: f64, style: &str) {
        self.element(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}" {style}/>"#
        ));
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, style: &str) {
        self.element(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {style}/>"#));
    }

    pub fn line(&mut self, points: &[Point], colour: &str, width: f64) {
        let points = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ");
        let style = outlined("none", colour, width);
        self.element(format!(
            r#"<polyline points="{points}" {style} stroke-linejoin="round" stroke-linecap="round"/>"#
        ));
    }

    /// `text` with its middle at the point.
    pub fn text(&mut self, at: Point, size: f64, colour: &str, style: &str, text: &str) {
        self.text_from(at, size, colour, &format!(r#"text-anchor="middle" {style}"#), text);
    }

    /// `text` with the middle of its left edge at the point.
    pub fn text_from(&mut self, (x, y): Point, size: f64, colour: &str, style: &str, text: &str) {
        let (y, text) = (y + 0.35 * size, escaped(text));
        self.element(format!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{colour}" {style}>{text}</text>"#
        ));
    }

    /// Text on a patch of paper, to be read over lines.
    pub fn label(&mut self, (x, y): Point, size: f64, colour: &str, text: &str) {
        let width = text_width(text, size) + 4.0;
        self.rectangle((x - width / 2.0, y - 0.6 * size), (width, 1.2 * size), 3.0, &fill(PAPER));
        self.text((x, y), size, colour, "", text);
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

    /// The document. What was drawn lies between the origin and `size`.
    pub fn finish(self, title: &str, subtitle: &str, size: Point) -> String {
        let title = shorten(title, 100);
        let texts = [text_width(&title, 17.0), text_width(subtitle, 13.0)];
        let width =
            self.remarks.iter().map(|remark| text_width(remark, 11.0)).chain(texts).fold(size.0.max(300.0), f64::max);
        let mut page = Self::default();
        page.text_from((0.0, 6.0), 17.0, INK, BOLD, &title);
        page.text_from((0.0, 28.0), 13.0, GREY, "", subtitle);
        let top = if subtitle.is_empty() { 28.0 } else { 48.0 };
        page.element(format!("<g transform=\"translate({:.0} {top})\">\n{}</g>", (width - size.0) / 2.0, self.body));
        let (mut x, mut y) = (f64::INFINITY, top + size.1 + 2.0);
        for (symbol, meaning) in self.legend {
            let needed = 36.0 + text_width(&meaning, 11.5);
            if x + needed > width + 12.0 {
                (x, y) = (0.0, y + 22.0);
            }
            page.element(format!("<g transform=\"translate({:.0} {y:.0})\">\n{}</g>", x + 10.0, symbol.body));
            page.text_from((x + 25.0, y), 12.0, INK, "", &meaning);
            x += needed;
        }
        for remark in self.remarks {
            y += 20.0;
            page.text_from((0.0, y), 12.0, GREY, "", &remark);
        }
        let (width, height) = ((width + 2.0 * MARGIN).ceil(), (y + 2.0 * MARGIN).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"Helvetica, Arial, sans-serif\" role=\"img\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{PAPER}\"/>\n\
             <g transform=\"translate({MARGIN} {MARGIN})\">\n{}</g>\n</svg>\n",
            escaped(&title),
            page.body
        )
    }
}

/// Draws a number in a small disc.
pub fn badge(canvas: &mut Canvas, at: Point, number: &str) {
    canvas.circle(at, 10.0, &outlined(BLUE, PAPER, 1.2));
    canvas.text(at, if number.len() > 2 { 9.0 } else { 11.0 }, PAPER, BOLD, number);
}

/// The greatest x and the greatest y among `points`, from the origin.
pub fn extent(points: impl IntoIterator<Item = Point>) -> Point {
    points.into_iter().fold((0.0, 0.0), |far, at| (far.0.max(at.0), far.1.max(at.1)))
}

/// Whether `text` begins as a figure does. A drawing program that saves it changes that.
pub fn is_figure(text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or("");
    first_line.starts_with("<svg xmlns=") && first_line.ends_with("Arial, sans-serif\" role=\"img\">")
}
