fn main() -> std::process::ExitCode {
    phiscope::cli::main()
}
