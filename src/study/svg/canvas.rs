//! Shapes and text as SVG elements. Each carries its own style, so that any program draws it.

use maud::{Html, html};

use super::{lettering::Lines, palette::Palette};

/// From the top left corner.
pub(super) type Point = [f64; 2];

/// Of every figure. Printed 89 mm wide, a journal's column, its text is 7 to 8 points high.
pub(super) const WIDTH: f64 = 400.0;
/// The blank edge.
pub(super) const MARGIN: f64 = 6.0;

pub(super) struct Canvas {
    pub palette: &'static Palette,
    elements: Vec<Html>,
}

/// Which part of a text is at its point. Its middle line always is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The middle, and it reads from the bottom up.
    Upward,
}

impl Canvas {
    pub(super) fn new(palette: &'static Palette) -> Self {
        Self { palette, elements: Vec::new() }
    }

    pub(super) fn finish(self) -> Html {
        html! { @for element in &self.elements { (element) } }
    }

    /// Gathers what `draw` draws under a name, with the words that a pointer over it brings up.
    pub(super) fn group(&mut self, class: &str, hover: Option<&str>, draw: impl FnOnce(&mut Self)) {
        let mut inner = Self::new(self.palette);
        draw(&mut inner);
        self.elements.push(html! {
            g class=(class) { @if let Some(words) = hover { title { (legal(words)) } } (inner.finish()) }
        });
    }

    pub(super) fn line(&mut self, points: &[Point], colour: &str, width: f64) {
        self.dashed(points, colour, width, None);
    }

    pub(super) fn dashed(
        &mut self,
        points: &[Point],
        colour: &str,
        width: f64,
        dashes: Option<&str>,
    ) {
        self.elements.push(html! {
            path d=(path(points)) fill="none" stroke=(colour) stroke-width=(width)
                stroke-dasharray=[dashes] stroke-linejoin="round" {}
        });
    }

    pub(super) fn polygon(&mut self, corners: &[Point], fill: &str, outline: &str) {
        self.elements.push(html! {
            path d={ (path(corners)) "Z" } fill=(fill) stroke=(outline) stroke-width="1.2" {}
        });
    }

    pub(super) fn circle(&mut self, [x, y]: Point, radius: f64, fill: &str, outline: &str) {
        self.elements.push(html! {
            circle cx=(short(x)) cy=(short(y)) r=(radius) fill=(fill) stroke=(outline) stroke-width="1.2" {}
        });
    }

    /// One seed's value. It is faint, so that a heap of them shows.
    pub(super) fn seed(&mut self, [x, y]: Point, radius: f64, colour: &str) {
        self.elements.push(html! {
            circle.seed cx=(short(x)) cy=(short(y)) r=(radius) fill=(colour) fill-opacity="0.4" {}
        });
    }

    /// With the fill "none" it is unseen, and only catches the pointer.
    pub(super) fn rectangle(&mut self, [x, y]: Point, [width, height]: Point, fill: &str) {
        self.elements.push(html! {
            rect x=(short(x)) y=(short(y)) width=(short(width)) height=(short(height)) fill=(fill)
                pointer-events=[(fill == "none").then_some("all")] {}
        });
    }

    pub(super) fn text(&mut self, [x, y]: Point, anchor: Anchor, colour: &str, text: &Lines) {
        let turn =
            (anchor == Anchor::Upward).then(|| format!("rotate(-90 {} {})", short(x), short(y)));
        let side = match anchor {
            Anchor::Start => None,
            Anchor::Middle | Anchor::Upward => Some("middle"),
            Anchor::End => Some("end"),
        };
        for (line, baseline) in text.baselines() {
            self.elements.push(html! {
                text x=(short(x)) y=(short(y + baseline)) font-size=(text.size) fill=(colour)
                    text-anchor=[side] transform=[&turn] { (legal(line)) }
            });
        }
    }
}

/// Users' text without the characters that XML forbids.
pub(super) fn legal(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || "\u{fffe}\u{ffff}".contains(letter), " ")
}

fn path(points: &[Point]) -> String {
    let each = points.iter().map(|&[x, y]| format!("{} {}", short(x), short(y)));
    format!("M{}", Vec::from_iter(each).join("L"))
}

fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}
