//! Joins the site's ES modules into one script, so that a page makes one request and an export is one file.
//!
//! It knows the forms that `web/js` keeps to: `import { a, b } from './x.js';` and `export` before a declaration,
//! each at the start of a line, and `await import('./x.js')`. A test links every module, so any other form fails there.
//! It goes line by line, so no template literal may span lines.
//! A module runs when it is first imported, so a page pays only for those that it uses.

use std::fmt::Write;

const PREAMBLE: &str =
    "const [modules, $loaded] = [{}, {}];\nconst $load = (path) => ($loaded[path] ??= modules[path]());\n";

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum LinkError {
    #[error("there is no module {0}")]
    Missing(String),
    #[error("{0} imports itself by way of other modules")]
    Cycle(String),
    #[error("{0} has a line that cannot be linked: {1}")]
    Unsupported(String, String),
}

/// The script that runs `entry` after all that it imports. `read` gives a module's source by its path.
pub(crate) fn link(entry: &str, read: impl Fn(&str) -> Option<String>) -> Result<String, LinkError> {
    let mut linker = Linker { read, open: Vec::new(), done: Vec::new(), script: PREAMBLE.into() };
    linker.add(entry)?;
    Ok(format!("{}$load('{entry}');\n", linker.script))
}

struct Linker<R> {
    read: R,
    open: Vec<String>,
    done: Vec<String>,
    script: String,
}

impl<R: Fn(&str) -> Option<String>> Linker<R> {
    fn add(&mut self, path: &str) -> Result<(), LinkError> {
        if self.done.iter().any(|done| done == path) {
            return Ok(());
        }
        if self.open.iter().any(|open| open == path) {
            return Err(LinkError::Cycle(path.into()));
        }
        let source = (self.read)(path).ok_or_else(|| LinkError::Missing(path.into()))?;
        self.open.push(path.into());
        let (body, exports) = self.rewrite(path, &source)?;
        self.done.extend(self.open.pop());
        let _ = writeln!(self.script, "modules['{path}'] = () => {{\n{body}return {{ {} }};\n}};", exports.join(", "));
        Ok(())
    }

    /// The module as a function's body, and the names that it exports.
    fn rewrite<'a>(&mut self, path: &str, source: &'a str) -> Result<(String, Vec<&'a str>), LinkError> {
        let (mut body, mut exports) = (String::new(), Vec::new());
        let mut lines = lines_of_code(source);
        while let Some(line) = lines.next() {
            let unsupported = || LinkError::Unsupported(path.into(), line.into());
            if line.matches('`').count() % 2 == 1 {
                return Err(unsupported());
            } else if line.starts_with("import ") {
                let mut statement = line.to_owned();
                while !statement.ends_with(';') {
                    statement += lines.next().ok_or_else(unsupported)?;
                }
                let (names, from) = parse_import(&statement).ok_or_else(unsupported)?;
                let from = resolve(path, from);
                self.add(&from)?;
                let _ = writeln!(body, "const {{{names}}} = $load('{from}');");
            } else if let Some((before, rest)) = line.split_once("await import('") {
                let (from, after) = rest.split_once("')").ok_or_else(unsupported)?;
                let from = resolve(path, from);
                self.add(&from)?;
                let _ = writeln!(body, "{before}$load('{from}'){after}");
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).ok_or_else(unsupported)?);
                let _ = writeln!(body, "{declaration}");
            } else {
                let _ = writeln!(body, "{}", line.trim_start());
            }
        }
        Ok((body, exports))
    }
}

/// Comments that start a line are a fifth of the source, and a browser would wait to fetch and parse them.
fn lines_of_code(source: &str) -> impl Iterator<Item = &str> {
    let mut is_in_comment = false;
    let code = source.lines().filter_map(move |line| {
        if !is_in_comment && !line.trim_start().starts_with("/*") {
            return Some(line).filter(|line| !line.trim_start().starts_with("//"));
        }
        is_in_comment = !line.contains("*/");
        line.split_once("*/").map(|(_, after)| after)
    });
    code.filter(|line| !line.is_empty())
}

fn parse_import(statement: &str) -> Option<(&str, &str)> {
    let (names, from) = statement.strip_prefix("import {")?.strip_suffix("';")?.split_once("} from '")?;
    (from.starts_with('.') && !names.contains(" as ")).then_some((names, from))
}

fn declared_name(declaration: &str) -> Option<&str> {
    let kinds = ["const ", "class ", "function ", "async function "];
    let rest = kinds.iter().find_map(|kind| declaration.strip_prefix(kind))?;
    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|name| !name.is_empty())
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link_files(files: &[(&str, &str)]) -> Result<String, LinkError> {
        link(files[0].0, |path| files.iter().find(|(name, _)| *name == path).map(|(_, source)| source.to_string()))
    }

    #[test]
    fn a_module_comes_once_and_runs_when_it_is_imported() {
        let script = link_files(&[
            ("main.js", "import {\r\n  A,\n} from './a.js';\nlater(async () => (await import('./ui/b.js')).b(A));"),
            ("ui/b.js", "import { A } from '../a.js';\nexport async function b() {}"),
            ("a.js", "export const A = 1;"),
        ]);
        let expected = "modules['a.js'] = () => {\nconst A = 1;\nreturn { A };\n};\n\
            modules['ui/b.js'] = () => {\nconst { A } = $load('a.js');\nasync function b() {}\nreturn { b };\n};\n\
            modules['main.js'] = () => {\nconst {  A,} = $load('a.js');\nlater(async () => ($load('ui/b.js')).b(A));\n\
            return {  };\n};\n$load('main.js');\n";
        assert_eq!(script.unwrap(), format!("{PREAMBLE}{expected}"));
    }

    #[test]
    fn comments_are_left_out_and_the_code_beside_them_stays() {
        let source = "// a\n\n/**\n * export default\n */\nf('//'); // b\n  /** @type {T} */ (g)();\n  /** c */\n";
        let expected = "modules['a.js'] = () => {\nf('//'); // b\n(g)();\nreturn {  };\n};\n$load('a.js');\n";
        assert_eq!(link_files(&[("a.js", source)]).unwrap(), format!("{PREAMBLE}{expected}"));
    }

    #[test]
    fn what_would_change_meaning_is_refused() {
        let forms = [
            "import a from './a.js';",
            "import { a as b } from './a.js';",
            "export default 1;",
            "export let a;",
            "f(`a",
        ];
        for form in forms {
            assert_eq!(link_files(&[("a.js", form)]), Err(LinkError::Unsupported("a.js".into(), form.into())));
        }
        assert_eq!(link_files(&[("a.js", "import { a } from './a.js';")]), Err(LinkError::Cycle("a.js".into())));
        assert_eq!(link_files(&[("a.js", "import { b } from './b.js';")]), Err(LinkError::Missing("b.js".into())));
    }
}
