//! A plot as SVG: in a report, where it follows the light or dark theme, and as a file of its own.

mod canvas;
mod heat;
mod lettering;
mod lines;
mod marks;
mod palette;
mod scale;
mod strips;

use canvas::{Anchor, Canvas, MARGIN, WIDTH, legal};
use lettering::{Lines, NORMAL, SMALL};
use maud::{Html, html};
#[cfg(feature = "cli")]
pub(super) use palette::MAX_LINES;

use super::{Layout, Plot};

const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";
/// A journal's single column.
const PRINTED_MILLIMETRES: f64 = 89.0;

impl Plot {
    /// A file that needs no other. Its title and the study's `caveats` are in a group named
    /// `heading`, which is easy to take off where a caption says the same.
    pub fn to_svg(&self, caveats: &[String]) -> String {
        let (mut canvas, mut top) = (Canvas::new(&palette::PRINT), MARGIN);
        canvas.group("heading", None, |canvas| {
            let caveats = caveats.iter().map(|caveat| (caveat, SMALL, canvas.palette.muted));
            let texts =
                [(&self.title, NORMAL + 1.0, canvas.palette.ink)].into_iter().chain(caveats);
            for (words, size, colour) in Vec::from_iter(texts) {
                let text = Lines::wrapped(words, size, WIDTH - 2.0 * MARGIN);
                canvas.text([MARGIN, top + text.height() / 2.0], Anchor::Start, colour, &text);
                top += text.height() + 2.0;
            }
        });
        let height = self.draw(&mut canvas, top + 4.0);
        let printed = |length: f64| format!("{:.2}mm", length * PRINTED_MILLIMETRES / WIDTH);
        let file = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(printed(WIDTH)) height=(printed(height))
                viewBox={ "0 0 " (WIDTH) " " (height) } font-family=(FONTS) {
                title { (legal(&self.title)) }
                rect width=(WIDTH) height=(height) fill=(canvas.palette.ground) {}
                (canvas.finish())
            }
        };
        file.into_string()
    }

    /// As a part of a report, under a caption of the report's own.
    pub(super) fn inline_svg(&self) -> Html {
        let mut canvas = Canvas::new(&palette::SCREEN);
        let height = self.draw(&mut canvas, MARGIN);
        html! {
            svg viewBox={ "0 0 " (WIDTH) " " (height) } font-family=(FONTS) role="img" aria-label=(self.title) {
                (canvas.finish())
            }
        }
    }

    /// Draws from `top` down, and gives the whole height.
    fn draw(&self, canvas: &mut Canvas, top: f64) -> f64 {
        let bottom = match &self.layout {
            Layout::Strips => strips::draw(canvas, self, top),
            Layout::Lines { x, is_log, by } => lines::draw(canvas, self, (x, *is_log), by, top),
            Layout::HeatMap { x, y } => heat::draw(canvas, self, [x, y], top),
        };
        (bottom + MARGIN).ceil()
    }
}
