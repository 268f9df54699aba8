/// The system's allocator takes a sixth of a busy server's time. The sandbox's QuickJS does not use this one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tiltyard::main()
}
