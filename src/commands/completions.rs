//! `tiltyard completions`.

use clap::CommandFactory;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltyard completions bash > ~/.local/share/bash-completion/completions/tiltyard")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "tiltyard", &mut script);
    say!("{}", String::from_utf8(script)?.trim_end());
    Ok(())
}
