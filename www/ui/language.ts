// uPlot formats numbers in the browser's language, and throws as it loads if that is no language
// tag. Under some Linux locales it is "C".
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
