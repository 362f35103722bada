//! A figure's colours.

/// The most lines that one plot can tell apart.
pub(in crate::study) const MAX_LINES: usize = 8;

pub(super) struct Palette {
    pub ground: &'static str,
    pub ink: &'static str,
    pub muted: &'static str,
    pub grid: &'static str,
    /// Behind what has no number.
    pub shade: &'static str,
    pub lines: [&'static str; MAX_LINES],
}

/// For a file. The lines have Okabe and Ito's hues, which colour-blind readers tell apart, and each
/// differs from the next in lightness too.
pub(super) const PRINT: Palette = Palette {
    ground: "#ffffff",
    ink: "#1b1f24",
    muted: "#5a636e",
    grid: "#e4e3df",
    shade: "#f1f0ed",
    lines: ["#005a9c", "#e08a00", "#1b1f24", "#009e73", "#a8400a", "#4aa8de", "#9c4a7c", "#8a8f96"],
};

/// For a report, whose style sheet has a light and a dark value for each.
pub(super) const SCREEN: Palette = Palette {
    ground: "var(--card)",
    ink: "var(--ink)",
    muted: "var(--muted)",
    grid: "var(--line)",
    shade: "var(--page)",
    lines: [
        "var(--line-1)",
        "var(--line-2)",
        "var(--ink)",
        "var(--line-4)",
        "var(--line-5)",
        "var(--line-6)",
        "var(--line-7)",
        "var(--line-8)",
    ],
};

/// Evenly spaced samples of viridis, van der Walt and Smith's map (CC0), whose lightness rises evenly.
const VIRIDIS: [[u8; 3]; 9] = [
    [0x44, 0x01, 0x54],
    [0x47, 0x2d, 0x7b],
    [0x3b, 0x52, 0x8b],
    [0x2c, 0x72, 0x8e],
    [0x21, 0x91, 0x8c],
    [0x28, 0xae, 0x80],
    [0x5e, 0xc9, 0x62],
    [0xad, 0xdc, 0x30],
    [0xfd, 0xe7, 0x25],
];

/// The colour at a share of a heat map's scale, and one that can be read on it.
pub(super) fn heat(share: f64) -> (String, &'static str) {
    let place = share.clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f64;
    let before = (place as usize).min(VIRIDIS.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let [from, to] = [before, before + 1].map(|stop| f64::from(VIRIDIS[stop][channel]));
        (from + (to - from) * (place - before as f64)).round() as u8
    });
    (format!("#{red:02x}{green:02x}{blue:02x}"), if share < 0.44 { "#ffffff" } else { "#000000" })
}
