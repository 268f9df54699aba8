use tiltyard_allocator as _;

fn main() -> std::process::ExitCode {
    tiltyard::main()
}
