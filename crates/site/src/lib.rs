//! The site's pages. They draw frames that Rust computes, so they work served or exported.

mod assets;
mod export;
mod gzip;
mod link;
mod shell;

pub use assets::{Asset, assets};
pub use export::{ExportError, export_html, export_linked, is_exported_html, linked_files};
pub use gzip::gzip;
pub use shell::{PAGE_PATHS, POLICY, app_page, document_page, problem_page};
