//! The names in a class list, as spreadsheets save it.

use tiltyard_game::text;

use crate::{Error, Result};

pub const CLASS_LIST_BYTES: usize = 1 << 20;
/// A title may stand above the header, but not far above.
const HEADER_WITHIN_ROWS: usize = 10;
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

/// Headings, without their case, spaces and punctuation. Earlier ones are preferred.
const WHOLE_NAMES: [&str; 12] = [
    "fullname",
    "studentname",
    "name",
    "names",
    "student",
    "students",
    "pupil",
    "entrant",
    "participant",
    "teamname",
    "team",
    "nombre",
];
const FIRST_NAMES: [&str; 7] = ["firstname", "givenname", "forename", "first", "vorname", "prénom", "prenom"];
const LAST_NAMES: [&str; 8] = ["lastname", "familyname", "surname", "last", "nachname", "nom", "name", "apellidos"];

/// `column` is the heading of the column to take, where that is not plain.
pub fn read_class_list(file: &[u8], column: Option<&str>) -> Result<Vec<String>> {
    let wrong = |why: &str| Err(Error::Invalid(format!("the class list {why}")));
    if file.len() > CLASS_LIST_BYTES {
        return wrong("is over 1 MiB");
    }
    if file.starts_with(b"PK\x03\x04") || file.starts_with(b"\xd0\xcf\x11\xe0") {
        return wrong("is a spreadsheet's own file; save it as CSV UTF-8");
    }
    let text = text::decode(file);
    if text.contains(['\u{fffd}', '\0']) {
        return wrong("is not in Unicode, so its accents would be lost; save it as CSV UTF-8");
    }
    // Excel's way of naming the separator.
    let text =
        text.trim_start().strip_prefix("sep=").and_then(|rest| rest.split_once('\n')).map_or(&*text, |(_, rest)| rest);
    let is_a_remark = |line: &&str| ["# ", "```"].iter().any(|mark| line.starts_with(mark));
    let text = &text.lines().filter(|line| !is_a_remark(line)).collect::<Vec<_>>().join("\n");
    let tables = SEPARATORS.map(|separator| rows(text, separator));
    let named = tables.iter().filter_map(|rows| under_header(rows, column)).max_by_key(|(width, _)| *width);
    let width =
        |rows: &Vec<Vec<String>>| rows.iter().map(|row| row.iter().filter(|cell| !cell.is_empty()).count()).max();
    let names = match (named, column) {
        (Some((_, names)), _) => names?,
        (None, Some(column)) => return wrong(&format!("has no column headed `{}`", text::printable(column))),
        (None, None) if tables.iter().any(|rows| width(rows) > Some(1)) => {
            return wrong(
                "has several columns, and none is headed `name`; add a header, such as `last name,first name` or `name,email`",
            );
        }
        (None, None) if has_a_line_apart(text) => {
            return wrong("starts with a line that may be a title; put the heading `name` above the names");
        }
        // Empty cells are all that any separator finds.
        (None, None) => tables
            .iter()
            .max_by_key(|rows| rows.iter().map(Vec::len).max())
            .into_iter()
            .flatten()
            .map(|row| row.concat())
            .collect(),
    };
    if names.is_empty() { wrong("has no names") } else { Ok(names) }
}

/// Without the empty ones, and with the space in each cell made plain.
fn rows(text: &str, separator: u8) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    let records =
        reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes()).into_records();
    let cells = |record: csv::StringRecord| {
        record.iter().map(|cell| cell.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    };
    records.flatten().map(cells).filter(|row: &Vec<String>| row.iter().any(|cell| !cell.is_empty())).collect()
}

/// Whether an empty row follows the first, and none the second.
fn has_a_line_apart(text: &str) -> bool {
    let is_empty = |line: &str| !line.contains(char::is_alphanumeric);
    text.lines().skip_while(|line| is_empty(line)).take(4).map(is_empty).eq([false, true, false, false])
}

/// The header's width and the names beneath it, if the rows have one.
fn under_header(rows: &[Vec<String>], column: Option<&str>) -> Option<(usize, Result<Vec<String>>)> {
    let plain = |cell: &str| text::composed(&cell.to_lowercase()).replace(|letter: char| !letter.is_alphanumeric(), "");
    let columns_in = |row: &Vec<String>| {
        let find =
            |headings: &[&str]| headings.iter().find_map(|heading| row.iter().position(|cell| plain(cell) == *heading));
        match column {
            Some(column) => find(&[&plain(column)]).map(|index| vec![index]),
            None => find(&FIRST_NAMES)
                .zip(find(&LAST_NAMES))
                .map(|(first, last)| vec![first, last])
                .or(find(&WHOLE_NAMES).map(|index| vec![index])),
        }
    };
    let headers =
        rows.iter().take(HEADER_WITHIN_ROWS).enumerate().filter_map(|(index, row)| Some((index, columns_in(row)?)));
    // A title such as "Students" looks like a heading too, but fills fewer cells, or has the true one right under it.
    let filled = |index: usize| rows[index].iter().filter(|cell| !cell.is_empty()).count();
    let (index, columns) = headers.max_by_key(|&(index, _)| filled(index))?;
    let name = |row: &Vec<String>| {
        let parts: Vec<_> =
            columns.iter().filter_map(|&column| row.get(column)).filter(|cell| !cell.is_empty()).cloned().collect();
        let overflows = row.iter().skip(rows[index].len()).any(|cell| !cell.is_empty());
        let wrong = |why| {
            Error::Invalid(format!(
                "the class list's row `{}` {why}",
                text::printable(&text::shorten(&row.join(", "), 80))
            ))
        };
        match (parts.is_empty(), overflows) {
            (true, _) => Err(wrong("has no name")),
            (_, true) => Err(wrong("has more cells than the header; put a name that has a comma in quotes")),
            _ => Ok(parts.join(" ")),
        }
    };
    Some((rows[index].len(), rows[index + 1..].iter().map(name).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_alike_however_it_was_saved() {
        let utf16: Vec<u8> =
            "\u{feff}Name\tClass\r\nAda King\t1\r\nZoë Ng\t1".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            "Ada King\nZoë Ng",
            "Ada King,,\r\n,,\r\nZoë Ng,,\r\n",
            "\u{feff}NAME\r\n Ada\u{a0}King \r\n\r\n\"Zoë Ng\"\r\n",
            "id,Full name,email\n1,Ada King,a@example.org\n2,Zoë Ng,z@example.org\n,,\n",
            "sep=;\nNr;Name;Vorname\n1;King;Ada\n2;Ng;Zoë\n",
            "Students;;\n;;\nLast Name;First Name;Mark\nKing;Ada;1,5\nNg;Zoë;2,0\n",
            "# Exported today\n```csv\nAda King\nZoë Ng\n```",
            "Students\nName\nAda King\nZoë Ng",
            "Class 7, autumn\rname\tyear\rAda King\t7\rZoë Ng\t7",
        ];
        for file in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
            assert_eq!(
                read_class_list(file, None).unwrap(),
                ["Ada King", "Zoë Ng"],
                "{}",
                String::from_utf8_lossy(file)
            );
        }
        assert_eq!(read_class_list(b"name,Login\n\"King, Ada\",ak1", Some("login")).unwrap(), ["ak1"]);
        assert_eq!(read_class_list(b"name,login\n\"King, Ada\",ak1", None).unwrap(), ["King, Ada"]);
    }

    #[test]
    fn a_list_that_could_be_misread_is_refused_with_the_cause() {
        let cases: [(&[u8], &str); 7] = [
            (b"Year 10\n\nAda\nBo", "may be a title"),
            (b"Ada,a@example.org\nBo,b@example.org", "none is headed"),
            (b"name\nZo\xeb", "CSV UTF-8"),
            (b"PK\x03\x04", "own file"),
            (b"name,email\n,a@example.org", "has no name"),
            (b"name,email\nKing, Ada,a@example.org", "in quotes"),
            (b"name\r\n", "no names"),
        ];
        for (file, cause) in cases {
            let error = read_class_list(file, None).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
