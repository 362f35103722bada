#[test]
fn the_settings_page_matches_the_tables() {
    let (path, made) = ("docs/settings.md", phiscope::cli::settings_reference());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &made).unwrap();
    }
    let kept = std::fs::read_to_string(path).unwrap();
    assert!(kept.lines().eq(made.lines()), "{path} is out of date: run `cargo xtask docs`");
}
