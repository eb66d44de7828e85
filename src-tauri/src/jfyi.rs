fn main() -> std::process::ExitCode {
    jfyi::main()
}
