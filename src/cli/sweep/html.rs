//! A study as one HTML file, with no script and no outside request. It has the markup and the
//! styles of the page's Papers view.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    error::grouped,
    study::{Comparison, DotPlot, JudgedClaim, Study, Verdict},
};

const STYLES: [&str; 2] =
    [include_str!("../../../www/styles/base.css"), include_str!("../../../www/styles/study.css")];

pub fn report(study: &Study) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (study.title) }
                style { (PreEscaped(STYLES.concat())) }
            }
            body { main.study.alone {
                h1 { (study.title) }
                p { (study.about) }
                @for caveat in &study.caveats { p.note { (caveat) } }
                div.plots { @for figure in &study.figures { (plot(figure)) } }
                div.claims { @for judged in &study.claims { (claim(judged)) } }
                p.help {
                    "Made by phiscope " (study.version) ". Ranges in brackets are 95 % confidence \
                     intervals, and comparisons are paired by seed."
                    @for text in &study.corpora {
                        @let lengths = [text.train_chars, text.valid_chars, text.test_chars];
                        " Text: " (text.name) ", " (lengths.map(grouped).join(" / "))
                        " training / validation / test characters."
                    }
                }
            } }
        }
    };
    page.into_string()
}

fn plot(figure: &DotPlot) -> Markup {
    let (first, last) = (figure.ticks[0], figure.ticks[figure.ticks.len() - 1]);
    let share = |value: f64| ((value - first) / (last - first)).clamp(0.0, 1.0);
    let at = |value: f64| format!("--at:{:.4}", share(value));
    html! {
        figure.plot {
            figcaption { (figure.title) }
            @for row in &figure.rows {
                @let ours = &row.estimate;
                span { (row.label) }
                div.track title=(ours.summary) role="img" aria-label=(ours.summary) {
                    @if ours.low.is_finite() && !ours.high.is_nan() {
                        i.interval style={ (at(ours.low)) ";--to:" (share(ours.high)) } {}
                    }
                    @for &value in ours.values.iter().filter(|value| value.is_finite()) {
                        i.seed style=(at(value)) {}
                    }
                    @if ours.centre.is_finite() { i.centre style=(at(ours.centre)) {} }
                    @if let Some(paper) = row.paper { i.paper style=(at(paper)) title=(paper) {} }
                }
                small { (ours.unplotted) }
            }
            div.ticks { @for &tick in &figure.ticks { span style=(at(tick)) { (tick) } } }
            p.axis { (figure.axis) }
            p.key {
                i.seed {} "a seed" i.centre {} "mean or median, with its interval"
                @if figure.rows.iter().any(|row| row.paper.is_some()) { i.paper {} "the paper" }
            }
        }
    }
}

fn claim(claim: &JudgedClaim) -> Markup {
    html! {
        details.claim.apart[claim.not_comparable.is_some()] open {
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
        }
    }
}

fn comparison(part: &Comparison) -> Markup {
    html! {
        div.comparison {
            p {
                code { (part.what) }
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

fn verdict(by: &str, verdict: Verdict) -> Markup {
    html! { span.verdict.(verdict.word()) { small { (by) } (verdict.word()) } }
}
