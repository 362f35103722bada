//! Results as HTML, for a sweep's report and for the page's Papers view alike.

use maud::{DOCTYPE, Html, html};

use super::{Comparison, JudgedClaim, Plot, Study, Verdict};
use crate::{
    experiment::{Report, csv::in_one_field},
    figure::Note,
};

const STYLES: [&str; 2] =
    [include_str!("../../www/styles/base.css"), include_str!("../../www/styles/study.css")];
/// With more notes than this, their list starts folded.
const OPEN_NOTES: usize = 8;

/// Where a study is shown.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Its claims are unfolded, and there is no page for a link to lead into.
    Alone,
    Page,
}

impl Study {
    /// What only its HTML says.
    pub const HTML_MARK: &str = "Made by phiscope ";

    /// The file name of its n-th plot, counted from 1.
    pub fn svg_name(number: usize) -> String {
        format!("report-figure-{number}.svg")
    }

    /// One HTML file, with no script and no outside request.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    title { (self.title) }
                    style { (Html::from_already_escaped(STYLES.concat())) }
                }
                body { main.study.alone { h1 { (self.title) } (body(self, Place::Alone)) } }
            }
        };
        page.into_string()
    }
}

pub(super) fn in_page(study: &Study) -> Html {
    html! { article.study { h2 { (study.title) } (body(study, Place::Page)) } }
}

/// The result of one run, which has figures but no claims.
pub(super) fn run(report: &Report) -> Html {
    html! {
        article.study {
            h2 { "One run of phiscope " (report.command) }
            @for note in &report.notes { p.note { (note.text) } }
            dl.card.metrics {
                @for (name, value) in &report.metrics {
                    div {
                        dt { (name) }
                        dd { (report.figures.get(name).map_or_else(|| in_one_field(value), ToString::to_string)) }
                    }
                }
            }
        }
    }
}

fn body(study: &Study, place: Place) -> Html {
    let warnings = study.notes.iter().filter(|own| own.note.topic != Note::BACKEND).count();
    html! {
        @if let Some(source) = &study.source { p.source { "The paper: " cite { (source) } } }
        p { (study.about) }
        @for caveat in &study.caveats { p.note { (caveat) } }
        @if !study.notes.is_empty() {
            details.run-notes open[(1..=OPEN_NOTES).contains(&warnings)] {
                summary { "Notes from the runs: " (study.notes.len()) }
                @for note in &study.notes { p.note { (note) } }
            }
        }
        div.plots { @for (number, figure) in (1..).zip(&study.figures) { (plot(study, number, figure)) } }
        div.claims { @for judged in &study.claims { (claim(judged, place)) } }
        p.help {
            (Study::HTML_MARK) (study.version) ". Ranges in brackets are 95 % confidence intervals, and \
             comparisons are paired by seed."
            @for text in &study.corpora { " The text is " (text) "." }
        }
    }
}

fn plot(study: &Study, number: usize, figure: &Plot) -> Html {
    // The file is in its link, so the report needs nothing beside it.
    let svg = figure.to_svg(&study.caveats);
    let file =
        String::from_iter(form_urlencoded::byte_serialize(svg.as_bytes())).replace('+', "%20");
    html! {
        figure.plot {
            figcaption { (figure.title) }
            a download=(Study::svg_name(number)) href={ "data:image/svg+xml," (file) }
                aria-label={ "Download as SVG: " (figure.title) } { "SVG" }
            (figure.inline_svg())
            details {
                summary { "Values" }
                dl { @for row in &figure.rows { dt { (row.label) } dd { (row.value_in_words()) } } }
            }
        }
    }
}

fn claim(claim: &JudgedClaim, place: Place) -> Html {
    // A dropped file may lead nowhere but into the page.
    let link = claim.try_it.as_ref().filter(|link| place == Place::Page && link.starts_with('#'));
    html! {
        details.claim.apart[claim.not_comparable.is_some()] id={ "claim-" (claim.id) } open[place == Place::Alone] {
            summary {
                b { (claim.id) }
                span {
                    (claim.says)
                    @if let Some(found) = &claim.paper { small { "In the paper: " (found) "." } }
                    @if let Some(why) = &claim.not_comparable { small { "Not comparable. " (why) } }
                }
                (verdict("rule", claim.by_rule)) (verdict("interval", claim.by_interval))
            }
            @for part in &claim.comparisons { (comparison(part)) }
            @if let Some(link) = link { p.comparison { a href=(link) { "Try it, at a browser's size →" } } }
        }
    }
}

fn comparison(part: &Comparison) -> Html {
    html! {
        div.comparison {
            p {
                @match &part.in_words {
                    Some(words) => span title=(part.what) { (words) },
                    None => code { (part.what) },
                }
                small { "Wanted " (part.wanted) "." }
                small { (part.tally.as_deref().unwrap_or_default()) }
            }
            p {
                b { (part.estimate.summary) }
                @if let Some(value) = &part.paper { small { "The paper: " (value) } }
                @if part.estimate.seeds.len() > 1 { small { "By seed: " (part.estimate.by_seed) } }
            }
            (verdict("rule", part.by_rule)) (verdict("interval", part.by_interval))
        }
    }
}

fn verdict(by: &str, verdict: Verdict) -> Html {
    html! { span.verdict.(verdict) { small { (by) } " " (verdict) } }
}
